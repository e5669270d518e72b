from corpusmill.io.folders import list_files


def write(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(name)


def test_folders_that_link_to_each_other_give_each_file_once_under_its_real_path(tmp_path):
    names = [f"f{n}/page.txt" for n in range(10)]
    write(tmp_path, *names)
    for start in range(10):
        for end in range(10):
            (tmp_path / f"f{start}/to{end}").symlink_to(f"../f{end}")
    assert list_files(tmp_path, []) == (names, {})


def test_a_folder_elsewhere_is_read_through_its_first_link(tmp_path):
    write(tmp_path, "outside/a.txt", "pages/.store/b.txt")
    for link, target in (("y", "../outside"), ("x", "../outside"), ("shown", ".store")):
        (tmp_path / "pages" / link).symlink_to(target)
    assert list_files(tmp_path / "pages", []) == (["shown/b.txt", "x/a.txt"], {})


def test_a_second_name_for_a_file_is_skipped_with_the_first(tmp_path):
    write(tmp_path, "real.txt", ".store/blob", "stop.txt")
    links = {"a.txt": "real.txt", "b.txt": ".store/blob", "c.txt": "b.txt", "d.txt": "stop.txt"}
    for link, target in links.items():
        (tmp_path / link).symlink_to(target)
    found, reasons = list_files(tmp_path, [tmp_path / "stop.txt"])
    assert sorted(found) == ["b.txt", "real.txt"]
    assert reasons == {
        ".store/blob": "in a hidden or system folder",
        "a.txt": "a link to the same file as real.txt",
        "c.txt": "a link to the same file as b.txt",
        "d.txt": "one of the study's own files",
        "stop.txt": "one of the study's own files",
    }

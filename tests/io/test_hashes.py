import os
import time

from corpusmill.io import hashes
from corpusmill.io.files import file_digest
from corpusmill.io.hashes import hash_paths


def test_a_change_is_seen_though_size_and_time_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(hashes, "_COARSEST_TIME", 0)
    path = tmp_path / "a"
    path.write_text("one")
    before, known = path.stat(), hash_paths([str(path)], {})
    time.sleep(0.02)
    path.write_text("two")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert hash_paths([str(path)], known)[str(path)][2] == file_digest(path)


def test_only_a_file_that_has_stood_for_a_while_is_spared_a_second_reading(tmp_path, monkeypatch):
    (path := tmp_path / "a").write_text("one")

    def is_read_again():
        size, state, _ = hash_paths([str(path)], {})[str(path)]
        return hash_paths([str(path)], {str(path): (size, state, "noted")})[str(path)][2] != "noted"

    assert is_read_again()
    monkeypatch.setattr(hashes, "_COARSEST_TIME", 0)
    assert not is_read_again()

from studies import clone_workflow, command, make_study, refusal

TOY = """
from corpusmill.io.formats.format import Converted, Format

BACKWARDS = Format("TOY", (".toy",), "text", lambda content, _: Converted(content.decode()[::-1]))
"""


def test_a_format_of_one_module_and_one_line_is_read_and_named(tmp_path, monkeypatch):
    formats = clone_workflow(tmp_path / "clone", monkeypatch) / "io/formats"
    (formats / "toy.py").write_text(TOY)
    registry = (formats / "registry.py").read_text().replace("pdf, plain", "pdf, plain, toy")
    (formats / "registry.py").write_text(
        registry.replace("FORMATS = [", "FORMATS = [toy.BACKWARDS,")
    )
    study = make_study(tmp_path / "study", documents={"path": "new"})
    (study / "new").mkdir()
    assert "a folder of TOY, HTML, PDF" in refusal("run", study)
    (study / "new/a.toy").write_text("rrup")
    assert (
        "TEXT: 1 word\n    purr\n" in command("corpusmill", "preview", "a", "--study", study).stdout
    )

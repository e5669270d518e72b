import pytest
import yaml
from studies import check, configure, invent_rows, run_steps, write_pages

from corpusmill import load_model
from corpusmill.cli import main
from corpusmill.errors import UserError


def lay_out(study, name="{label}/{id}", **sections):
    rows = invent_rows(36)
    for row in [*rows[:30], *(row | {"label": "unlabelled"} for row in rows[30:])]:
        path = study / "pages" / name.format(**row)
        write_pages(path.parent, [row | {"id": path.name}])
    configure(study, **{"labels": None, "targets": {"folder": {}}} | sections)
    return study


def test_folders_are_labels_and_one_that_is_no_class_is_predicted(tmp_path):
    lay_out(tmp_path, targets={"folder": {"classes": ["Cats", "dogs", "fish"]}})
    table = run_steps(tmp_path).table("predictions")
    assert table["folder"].value_counts().to_dict() == {"Cats": 10, "dogs": 10, "fish": 10}
    assert table["folder_predicted"].notna().sum() == 36


def test_a_slip_in_a_class_is_refused_with_a_files_name(tmp_path):
    with pytest.raises(UserError, match=r'pages, the name fish/002\.html: folder is "fish"'):
        check(lay_out(tmp_path, targets={"folder": {"classes": ["cats", "dogs", "fishh"]}}))


def test_a_patterns_groups_are_columns_for_any_key_and_for_new_documents(tmp_path):
    lay_out(
        tmp_path,
        "{part}/{label}_{stars}_{id}",
        documents={"path": "pages", "name_pattern": r"(?P<label>cats|dogs|fish)?_(?P<stars>\d)_"},
        targets={"label": {}},
        split={"column": "folder"},
        features={"use": ["words", "columns"], "columns": ["stars"]},
    )
    outcome = run_steps(tmp_path)
    split = outcome.table("split")
    assert len(split) == 30 and (split["id"].str.split("/").str[0] == split["part"]).all()
    assert len(load_model(outcome.folder / "targets/label/model").predict(tmp_path / "pages")) == 36


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("(", "not a valid"), ("[a-z]+", "no named group"), ("(?P<a>zz)", "fits none")],
)
def test_a_pattern_that_cannot_work_is_refused(tmp_path, pattern, cause):
    with pytest.raises(UserError, match=f"documents.name_pattern .*{cause}"):
        check(lay_out(tmp_path, documents={"path": "pages", "name_pattern": pattern}))


@pytest.mark.parametrize(
    ("name", "target"),
    [("{label}/{id}", "folder"), ("all/{label}/{id}", "label"), ("{part}/{label}/{id}", "label")],
)
def test_init_sees_that_folders_are_classes(tmp_path, name, target):
    study = tmp_path / "study"
    assert main(["init", str(study), "--documents", str(lay_out(tmp_path, name) / "pages")]) == 0
    config = yaml.safe_load((study / "config/config.yaml").read_text())
    assert config["targets"] == {target: {"kind": "class", "classes": ["cats", "dogs", "fish"]}}
    (study / "config/config.yaml").write_text(yaml.safe_dump(config | {"effort": "counts"}))
    assert len(check(study).sheets.labels.ids) == 30

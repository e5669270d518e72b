import shutil
import tarfile
from pathlib import Path

import pytest
from studies import (
    Outcome,
    cold_files,
    command,
    configure,
    invent_rows,
    make_study,
    refusal,
    run_steps,
    snapshot,
    write_sheet,
)

from corpusmill.errors import UserError

RELEASED = Path(__file__).parents[1] / "fixtures/results-0.1.0.tar.xz"


def write(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"my {name}")
    return {name: f"my {name}".encode() for name in names}


def run(study):
    done = command("corpusmill", "run", study)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    study = make_study(tmp_path_factory.mktemp("finished"), report="full")
    run(study)
    return study


@pytest.fixture
def study(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "study")


def test_the_users_files_among_the_results_outlast_every_run(tmp_path):
    study = make_study(tmp_path, report="full")
    names = ["figures/fig1.png", "tables/t.xlsx", "targets/notes.txt", "targets/label/notes.txt"]
    mine = write(study / "results", [*names, "clusters.parquet", "targets/old/model"])
    others = write(study / "results", ["logs/mine.log", ".draft.partial"])
    run(study)
    configure(study, targets={"stars": {"kind": "ordinal"}})
    run(study)
    assert Outcome(study).files() == cold_files(study) | mine
    assert {name: (study / "results" / name).read_bytes() for name in others} == others


@pytest.mark.parametrize(
    "name",
    ["methods.md", "targets/label/model", "targets", "logs/write_report.log", "work/labels.json"],
)
def test_a_run_stops_at_once_where_a_name_is_taken(tmp_path, name):
    study = make_study(tmp_path)
    mine = write(study / "results", [name])
    for _ in range(2):
        message = refusal("run", study)
        assert f"did not write results/{name.removesuffix('/labels.json')}," in message
    assert (study / "results" / name).read_bytes() == mine[name]
    assert not list(study.glob("results/logs/extract_features"))


def test_a_figure_whose_name_is_taken_stops_the_run_before_any_result_is_replaced(tmp_path):
    study = make_study(tmp_path)
    run_steps(study)
    configure(study, targets={"stars": {"kind": "ordinal"}})
    write(study / "results", [min(name for name in cold_files(study) if "figures/stars" in name)])
    before = snapshot(study)
    with pytest.raises(UserError, match="did not write results/figures/stars"):
        run_steps(study)
    assert snapshot(study) == before


def test_a_result_that_was_cut_edited_or_deleted_is_written_again_and_nothing_is_lost(study):
    results, expected = study / "results", Outcome(study).files()
    (results / "predictions.csv").write_bytes(expected["predictions.csv"][:100])
    mine = write(results, ["methods.md", "targets/label/model"])
    shutil.rmtree(results / "figures")
    assert "moved to results/kept/1: " in run(study)
    assert Outcome(study).files() == expected
    assert snapshot(results / "kept/1") == mine | {
        "predictions.csv": expected["predictions.csv"][:100]
    }
    assert run(study).startswith("Nothing to be done: the results are up to date.\nDocuments")


def test_an_edited_result_that_the_study_no_longer_has_is_kept(study):
    mine = write(study / "results", ["targets/label/prevalence.json"])
    configure(study)
    assert run_steps(study).files() == cold_files(study)
    assert snapshot(study / "results/kept/1") == mine


def test_an_edited_sheet_is_known_without_the_cache(study):
    mine = write(study / "results", ["targets/label/review.csv"])
    for folder in ("results/work", ".snakemake"):
        shutil.rmtree(study / folder)
    assert "review.csv has been edited" in refusal("run", study)
    assert mine.items() <= Outcome(study).files().items()


def test_a_sheet_that_is_saved_during_a_run_is_kept(study):
    sheet = "results/targets/label/label_next.csv"
    (study / "mine.py").write_text(f"def f(document):\n    open({sheet!r}, 'w').write('typed')\n")
    configure(study, report="full", features={"declared": {"f": {"python": "mine.py:f"}}})
    assert "moved to results/kept/1: targets/label/label_next.csv" in run(study)
    assert snapshot(study / "results/kept/1") == {"targets/label/label_next.csv": b"typed"}


@pytest.mark.parametrize(
    ("sections", "name"),
    [
        ({"labels": {"path": "results/predictions.csv"}}, "results/predictions.csv"),
        ({"labels": {"path": "link.csv"}}, "link.csv"),
        ({"documents": {"path": "results/tables"}}, "results/tables"),
        ({"documents": {"path": "results"}}, "results holds the documents"),
        ({"network": {"edges": "results/edges.parquet"}}, "results/edges.parquet"),
        ({"features": {"words": {"stop_words": "results/work/a.txt"}}}, "results/work/a.txt"),
        ({"features": {"declared": {"f": {"python": "results/logs/a.py:f"}}}}, "results/logs/a.py"),
    ],
)
def test_an_input_where_a_run_writes_is_refused_before_anything_is_written(
    tmp_path, sections, name
):
    study = make_study(tmp_path, **sections)
    names = ["predictions.csv", "tables/a.txt", "edges.parquet", "work/a.txt", "logs/a.py"]
    write(study / "results", names)
    (study / "link.csv").symlink_to("results/predictions.csv")
    before = {path: path.is_file() and path.read_bytes() for path in study.glob("results/**/*")}
    assert refusal("run", study).startswith(name)
    assert {p: p.is_file() and p.read_bytes() for p in study.glob("results/**/*")} == before


def test_init_refuses_such_an_input_too(study):
    (study / "config/config.yaml").unlink()
    options = ("--documents", study / "pages", "--labels", study / "results/predictions.csv")
    assert "one of the inputs" in refusal("init", study, *options)


def test_no_file_that_the_config_names_is_a_document(tmp_path):
    features = {"words": {"stop_words": "stop.txt"}, "declared": {"f": {"python": "mine.py:f"}}}
    study = make_study(
        tmp_path, documents={"path": "."}, features=features, network={"edges": "edges.txt"}
    )
    (study / "stop.txt").write_text("great")
    (study / "mine.py").write_text("def f(document):\n    return 1\n")
    (study / "edges.txt").write_text("source,target\n000.html,003.html\n")
    (study / "config/config.yaml").rename(study / "other.yaml")
    for _ in range(2):
        done = command("corpusmill", "run", ".", "--configfile", "other.yaml", cwd=study)
        assert done.returncode == 0, done.stderr
    documents = Outcome(study).table("documents").set_index("id")["status"]
    skipped = ["edges.txt", "labels.csv", "mine.py", "other.yaml", "stop.txt"]
    assert documents[documents != "ok"].index.tolist() == skipped
    assert len(documents) == 66 + len(skipped)


@pytest.fixture
def released(tmp_path):
    """A study as version 0.1.0 left it, but for most of its cache."""
    with tarfile.open(RELEASED) as archive:
        archive.extractall(tmp_path / "study", filter="data")
    return make_study(tmp_path / "study", report="full")


def test_results_of_the_first_release_are_replaced_as_its_own(released):
    mine = write(released / "results", ["figures/mine.svg", "tables/mine.csv"])
    configure(released, targets={"stars": {"kind": "ordinal"}})
    assert run_steps(released).files() == cold_files(released) | mine
    assert not (released / "results/kept").exists()


@pytest.mark.parametrize("lost", [[], [".snakemake"], [".snakemake", "results/work"]])
def test_an_edit_to_results_of_the_first_release_is_kept(released, lost):
    mine = write(released / "results", ["methods.md", "targets/label/metrics.json"])
    for folder in lost:
        shutil.rmtree(released / folder)
    write_sheet(released / "labels.csv", invent_rows(50))
    configure(released)
    assert run_steps(released).files() == cold_files(released)
    assert mine.items() <= snapshot(released / "results/kept/1").items()


def test_a_sheet_of_the_first_release_that_was_typed_into_stops_the_run(released):
    write(released / "results", ["targets/label/label_next.csv"])
    with pytest.raises(UserError, match=r"label_next\.csv has been edited"):
        run_steps(released)


def test_files_that_the_first_release_did_not_write_stay_where_they_are(released):
    mine = write(released / "results", ["clusters.parquet", "targets/label-backup/metrics.json"])
    assert run_steps(released).files() == cold_files(released) | mine


@pytest.mark.parametrize("name", ["labels.csv", "pages/000.html", "results/report.html"])
def test_snakemakes_own_report_may_replace_no_input_and_no_result(study, name):
    before = snapshot(study)
    done = command("corpusmill", "run", study, "--report", name)
    assert (done.returncode, f"{name} is one of the" in done.stderr) == (2, True)
    assert snapshot(study) == before


def test_a_python_feature_may_not_read_a_result(study):
    (study / "mine.py").write_text("def f(document):\n    open('results/predictions.csv')\n")
    configure(study, features={"declared": {"f": {"python": "mine.py:f"}}})
    assert refusal("run", study).startswith("results/predictions.csv is one of the inputs")

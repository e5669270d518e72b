import hashlib
import random
import shutil

import pytest
from studies import (
    Outcome,
    clone_workflow,
    cold_files,
    command,
    configure,
    invent_rows,
    make_study,
    run_snakemake,
    shift_times,
    snapshot,
    write_pages,
    write_sheet,
)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    study = make_study(tmp_path_factory.mktemp("finished"), models=["naive_bayes", "knn"])
    assert "fit_model/label/1/knn" in run_snakemake(study)
    return study


@pytest.fixture
def study(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "moved study")


def rules(jobs):
    return {job.split("/")[0] for job in jobs}


def assert_equals_a_cold_run(study):
    assert Outcome(study).files() == cold_files(study)


def test_a_second_run_starts_no_job_even_if_files_were_moved_and_touched(study):
    for file in [*(study / "pages").iterdir(), study / "labels.csv", study / "config/config.yaml"]:
        file.touch()
    assert run_snakemake(study) == []
    assert_equals_a_cold_run(study)


def test_editing_one_page_extracts_one_shard(study):
    (study / "pages/001.html").write_text("<p>bark bark, quite another page")
    jobs = run_snakemake(study)
    assert [job for job in jobs if job.startswith("extract")] == ["extract_features/labelled-00001"]
    assert_equals_a_cold_run(study)


def test_adding_unlabelled_pages_refits_nothing(study):
    write_pages(study / "pages", invent_rows(3, start=500))
    assert run_snakemake(study) == [
        "calibrate_model/label",
        "check_sampling/label",
        "evaluate_models/label",
        "extract_features/unlabelled-00002",
        "gather_results",
        "predict_documents/unlabelled-00002",
        "publish_results",
        "tabulate_features",
        "write_report",
    ]
    assert_equals_a_cold_run(study)


def test_labelling_a_document_reads_only_that_one_again(study):
    write_sheet(study / "labels.csv", invent_rows(60) + invent_rows(2, start=900))
    jobs = run_snakemake(study)
    assert [job for job in jobs if job.startswith("extract")] == ["extract_features/copied-00001"]
    assert_equals_a_cold_run(study)


def test_changing_the_models_extracts_nothing_and_leaves_nothing_behind(study):
    shutil.rmtree(study / ".snakemake")
    configure(study, models=["naive_bayes", "tree"])
    jobs = run_snakemake(study)
    assert not rules(jobs) & {
        "extract_features",
        "aggregate_features",
        "split_documents",
        "scale_features",
    }
    assert [job for job in jobs if job.startswith("fit")] == ["fit_model/label/1/tree"]
    assert not list(study.glob("results/**/knn.*"))
    assert_equals_a_cold_run(study)


def test_new_labels_deleted_pages_and_another_target_equal_a_cold_run(study):
    (study / "pages/002.html").unlink()
    with (study / "labels.csv").open("a") as sheet:
        sheet.write("900.html,,cats,2,200,train,someone\n")
    configure(study, targets={"stars": {"kind": "ordinal"}})
    run_snakemake(study)
    assert_equals_a_cold_run(study)


def test_changed_code_reruns_the_steps_that_run_it_and_no_others(study, tmp_path, monkeypatch):
    package = clone_workflow(tmp_path / "clone", monkeypatch)

    def after_editing(name):
        with (package / name).open("a") as source:
            source.write("# upgraded\n")
        return rules(run_snakemake(study))

    assert after_editing("cli/run.py") == set()
    jobs = after_editing("models/learners/knn.py")
    assert "fit_model" in jobs
    assert not jobs & {"extract_features", "split_documents"}
    jobs = after_editing("features/blocks/words.py")
    assert {job for job in jobs if job.startswith("extract")} == {"extract_words"}


def test_an_archive_gives_the_folders_results_and_is_spooled_once(study):
    expected = Outcome(study).table("predictions")
    shutil.make_archive(study / "pages", "gztar", study / "pages")
    configure(study, models=["naive_bayes", "knn"], documents={"path": "pages.tar.gz"})
    run_snakemake(study)
    spooled = (study / "results/work/spool/contents").stat().st_mtime_ns
    assert Outcome(study).table("predictions").equals(expected)
    assert run_snakemake(study) == []
    assert (study / "results/work/spool/contents").stat().st_mtime_ns == spooled


def shuffle_labels(study):
    rows = invent_rows(60)
    labels = random.Random(0).sample([row["label"] for row in rows], len(rows))
    write_sheet(study / "labels.csv", [r | {"label": n} for r, n in zip(rows, labels, strict=True)])


def test_a_copy_made_after_an_edit_and_a_dry_run_gives_the_new_results(study, tmp_path):
    before = Outcome(study).score("accuracy")
    shuffle_labels(study)
    assert run_snakemake(study, "--dry-run") == []
    copy = shutil.copytree(study, tmp_path / "copy", copy_function=shutil.copy)
    run_snakemake(copy)
    assert Outcome(copy).score("accuracy") < before - 0.2
    sheet = hashlib.sha256((copy / "labels.csv").read_bytes()).hexdigest()
    assert Outcome(copy).json("provenance")["inputs"]["labels.csv"] == sheet
    assert_equals_a_cold_run(copy)


@pytest.mark.parametrize("seconds", [3600, -3600])
def test_file_times_neither_start_a_job_nor_hide_a_change(study, seconds):
    shift_times(study, seconds)
    shift_times(study / "results/work/stamps", 100)
    assert run_snakemake(study) == []
    shift_times(study, seconds)
    shuffle_labels(study)
    assert "extract_features" not in rules(run_snakemake(study))
    assert_equals_a_cold_run(study)


@pytest.mark.parametrize("option", ["--dry-run", "--summary"])
def test_asking_what_would_be_done_costs_a_later_run_nothing(study, option):
    before = snapshot(study)
    write_sheet(study / "labels.csv", invent_rows(40))
    configure(study, models=["tree"])
    run_snakemake(study, option)
    for name in ("labels.csv", "config/config.yaml"):
        (study / name).write_bytes(before[name])
    assert snapshot(study) == before
    assert run_snakemake(study) == []


def test_results_put_back_from_a_backup_are_not_taken_for_current(study, tmp_path):
    backup = shutil.copytree(study / "results", tmp_path / "backup")
    shuffle_labels(study)
    run_snakemake(study)
    fits = "work/targets/label/1/fits"
    for folder in (fits, ""):
        shutil.copytree(backup / folder, study / "results" / folder, dirs_exist_ok=True)
        assert "fit_model" in rules(run_snakemake(study))
        assert_equals_a_cold_run(study)


def test_a_mistake_that_a_job_meets_leaves_the_earlier_results_whole(study):
    before = snapshot(study / "results")
    features = {"use": ["words"], "words": {"min_documents": 500}}
    configure(study, features=features, seed=1, targets={"stars": {"kind": "ordinal"}})
    done = command("corpusmill", "run", study)
    assert (done.returncode, "min_documents" in done.stderr) == (2, True)
    assert snapshot(study / "results") == before


def test_a_run_that_stops_early_leaves_no_result_of_other_settings_beside_its_own(study):
    configure(study, seed=1)
    run_snakemake(study, "--until", "split_documents")
    files, cold = Outcome(study).files(), cold_files(study)
    names = ["documents.parquet", "features.parquet", "provenance.json", "split.parquet"]
    assert files == {name: cold[name] for name in names}
    run_snakemake(study)
    assert Outcome(study).files() == cold


def test_a_result_can_be_asked_for_by_name(study):
    configure(study, seed=1)
    run_snakemake(study, "results/predictions.csv")
    assert_equals_a_cold_run(study)


FEATURE = """
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent))
from weights import WEIGHT

def hits(document):
    Path("calls.log").write_text(document.id)
    return WEIGHT * document.text.count(Path("word.txt").read_text())
"""


def test_editing_a_file_that_a_python_feature_reads_or_imports_reruns_it(tmp_path):
    features = {"use": ["declared", "words"], "declared": {"hits": {"python": "mine.py:hits"}}}
    study = make_study(tmp_path, unlabelled=0, features=features)
    (study / "mine.py").write_text(FEATURE)
    for word, weight in (("purr", 1), ("bark", 1), ("bark", 10)):
        (study / "word.txt").write_text(word)
        (study / "weights.py").write_text(f"WEIGHT = {weight}")
        run_snakemake(study)
        total = sum(row["text"].count(word) for row in invent_rows(60))
        assert Outcome(study).table("features")["hits"].sum() == weight * total
    assert run_snakemake(study) == []


LISTING = """
from pathlib import Path

def n(document):
    return len(list(Path("lists").glob("*.txt"))) + 10 * Path("more.txt").exists()
"""


def test_adding_a_file_that_a_python_feature_would_find_reruns_it(tmp_path):
    features = {"use": ["declared", "words"], "declared": {"n": {"python": "mine.py:n"}}}
    study = make_study(tmp_path, unlabelled=0, features=features)
    (study / "mine.py").write_text(LISTING)
    (study / "lists").mkdir()
    for name, expected in (("lists/a.txt", 1), ("lists/b.txt", 2), ("more.txt", 12)):
        (study / name).write_text("word")
        run_snakemake(study)
        assert set(Outcome(study).table("features")["n"]) == {expected}
    assert {"lists", "more.txt"} <= Outcome(study).json("provenance")["inputs"].keys()
    assert run_snakemake(study) == []


@pytest.mark.parametrize(
    "sections",
    [{"report": "full", "topics": 3, "models": None}, {"network": {"edges": "edges.csv"}}],
)
def test_rounds_of_labels_end_in_the_results_of_a_cold_run(tmp_path, sections):
    rows = invent_rows(120)
    make_study(tmp_path, rows, features={"use": ["words", "zones"]}, **sections)
    edges = [{"source": a["id"], "target": b["id"]} for a, b in zip(rows, rows[3:], strict=False)]
    write_sheet(tmp_path / "edges.csv", edges)
    for labelled in (rows[:40], rows[:60], rows[5:70]):
        write_sheet(tmp_path / "labels.csv", labelled)
        run_snakemake(tmp_path)
    assert len(list(tmp_path.glob("results/work/shards/copied-*"))) == 2
    assert_equals_a_cold_run(tmp_path)

import shutil

import pytest
from studies import (
    Outcome,
    configure,
    invent_rows,
    make_study,
    run_snakemake,
    run_steps,
    write_pages,
)

from corpusmill.paths import HOME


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
    cold = shutil.copytree(
        study, study.with_name("cold"), ignore=shutil.ignore_patterns("results", ".snakemake")
    )
    assert Outcome(study).files() == run_steps(cold).files()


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
        "extract_features/unlabelled-00002",
        "gather_results",
        "predict_documents/unlabelled-00002",
        "tabulate_features",
        "write_report",
    ]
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


def test_changed_code_reruns_its_own_stage_and_no_earlier_one(study, tmp_path, monkeypatch):
    clone = tmp_path / "clone"
    for name in ("src", "scripts", "workflow", "resources", "profiles"):
        shutil.copytree(HOME / name, clone / name)
    shutil.copy(HOME / "Snakefile", clone)
    with (clone / "src/corpusmill/models/knn.py").open("a") as source:
        source.write("# upgraded\n")
    monkeypatch.setenv("PYTHONPATH", str(clone / "src"))
    jobs = rules(run_snakemake(study))
    assert "fit_model" in jobs
    assert not jobs & {"extract_features", "split_documents"}


def test_an_archive_gives_the_folders_results_and_is_spooled_once(study):
    expected = Outcome(study).table("predictions")
    shutil.make_archive(study / "pages", "gztar", study / "pages")
    configure(study, models=["naive_bayes", "knn"], documents={"path": "pages.tar.gz"})
    run_snakemake(study)
    spooled = (study / "results/work/spool/contents").stat().st_mtime_ns
    assert Outcome(study).table("predictions").equals(expected)
    assert run_snakemake(study) == []
    assert (study / "results/work/spool/contents").stat().st_mtime_ns == spooled

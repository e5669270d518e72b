import re
import zipfile

import pytest
from studies import Outcome, cold_files, command, configure, make_study, run_snakemake

from corpusmill import paths


def snakemake(folder, *options):
    done = command("snakemake", "--cores", 2, *options, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stderr


def test_the_manuals_workflow_imports_the_module_twice_for_two_studies(tmp_path):
    page = (paths.HOME / "docs/snakemake.md").read_text()
    [snakefile] = re.findall(r"(?s)```python\n(.*?)```", page)
    (tmp_path / "Snakefile").write_text(snakefile.replace("path/to/corpusmill", str(paths.HOME)))
    first = make_study(tmp_path / "topics", features={"declared": {"a": {"count": "img"}}})
    second = make_study(tmp_path / "ratings", targets={"stars": {"kind": "ordinal"}}, models=None)
    (second / paths.CONFIG).rename(tmp_path / "unused.yaml")
    snakemake(tmp_path)
    assert (tmp_path / "both.txt").read_text().count("test documents") == 2
    assert Outcome(second).metrics("stars")["kind"] == "ordinal"
    assert Outcome(first).json("provenance")["config"]["seed"] == 1
    assert "Nothing to be done" in snakemake(tmp_path)

    sections = {"features": {"declared": {"a": {"count": "p"}}}}
    configure(first, **sections)
    log = snakemake(tmp_path)
    assert set(re.findall(r"rule (\w*extract\w*)", log)) == {"topics_extract_declared"}
    assert "rule ratings_" not in log
    assert "Nothing to be done" in snakemake(tmp_path)
    configure(first, seed=1, **sections)
    assert Outcome(first).files() == cold_files(first)


@pytest.mark.parametrize("program", ["snakemake", "corpusmill"])
def test_a_config_file_that_names_no_documents_is_laid_over_the_studys(tmp_path, program):
    study = make_study(tmp_path / "study")
    (tmp_path / "more.yaml").write_text("seed: 3\nnote: 007\ndocuments: {drop: img}\n")
    options = ("--configfile", tmp_path / "more.yaml", "--config", "seed=4")
    if program == "snakemake":
        run_snakemake(study, *options)
    else:
        command("corpusmill", "run", study, *options, check=True)
    config = Outcome(study).json("provenance")["config"]
    assert (config["seed"], config["note"], config["report"]) == (4, "007", "brief")
    assert (config["documents"]["path"], config["documents"]["drop"]) == ("pages", "img")


def test_snakemakes_report_holds_ours_and_its_lint_has_one_kind_of_remark(tmp_path):
    study = make_study(tmp_path)
    run_snakemake(study)
    run_snakemake(study, "--report", "all.zip")
    with zipfile.ZipFile(study / "all.zip") as archive:
        assert Outcome(study).report.encode() in map(archive.read, archive.namelist())
    done = command("snakemake", "--lint", "--directory", study, cwd=paths.HOME)
    assert set(re.findall(r"\* (.*)", done.stderr)) == {
        "Specify a conda environment or container for each rule.:"
    }

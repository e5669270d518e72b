import shutil
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from studies import (
    Outcome,
    cold_files,
    command,
    invent_rows,
    make_study,
    run_snakemake,
    run_steps,
    write_sheet,
)

from benchmarks.in_process import run_in_process
from corpusmill import paths


@contextmanager
def with_only_its_inputs(job):
    """Run a job in a folder that holds only the files that its rule declares."""
    if job.step.script.startswith(("extract", "link", "publish")):  # they read the user's files
        yield
        return
    with TemporaryDirectory() as folder:
        for name in set(job.inputs):
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).symlink_to(Path(name).absolute())
        with chdir(folder):
            yield
        for name in job.outputs:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(Path(folder, name), name)


def run_isolated(study):
    run_in_process(study, around=with_only_its_inputs)


def test_the_example_needs_no_file_that_a_rule_does_not_declare(tmp_path):
    study = tmp_path / "study"
    command("corpusmill", "init", study, "--example", "profiles", check=True)
    run_isolated(study)
    assert Outcome(study).score("quadratic_kappa", "social") > 0.8


def test_nor_does_a_network_study_or_its_rerun(tmp_path):
    rows = invent_rows(60)
    features = {"columns": ["price"], "declared": {"n": {"python": "mine.py:n"}}}
    sections = {"models": None, "report": "full", "clustering": {"k": 2}, "selection": {"k": 50}}
    study = make_study(
        tmp_path / "s", features=features, network={"edges": "edges.csv"}, **sections
    )
    pairs = zip(rows, rows[3:], strict=False)
    write_sheet(study / "edges.csv", [{"source": a["id"], "target": b["id"]} for a, b in pairs])
    code = "def n(document):\n    return {} * len(document.text)\n"
    (study / "mine.py").write_text(code.format(1))
    run_isolated(study)
    assert Outcome(study).files() == cold_files(study)
    # A rerun has one rule that the first run has not.
    (study / "mine.py").write_text(code.format(2))
    assert "extract_declared/labelled-00001" in run_snakemake(study, "--until", "extract_declared")
    assert run_steps(study).files() == cold_files(study)


def test_no_script_knows_where_the_cache_keeps_a_file():
    for script in (paths.HOME / "scripts").glob("*.py"):
        assert "paths." not in script.read_text().replace("paths.STORE", ""), script

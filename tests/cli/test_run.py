import fcntl
import shutil

import pytest
from studies import Outcome, command, configure, make_study, run_steps

from corpusmill import paths


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    study = make_study(tmp_path_factory.mktemp("finished"))
    run_steps(study)
    return study


@pytest.fixture
def study(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "study")


def everything(study):
    files = (path for path in (study / "results").rglob("*") if path.is_file())
    return {path: path.stat().st_mtime_ns for path in files if not path.name.endswith("lock")}


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"modles": ["svm"]}, 'modles is not a known key.\nDid you mean "models"?'),
        ({"documents": {"path": "pagez"}}, 'documents.path is "pagez", but there is nothing at'),
        (
            {"features": {"declared": {"x": {"count": "a[href"}}}},
            'x.count is "a[href", which is not a valid CSS',
        ),
        (
            {"targets": {"label": {"classes": ["cats", "dogs"]}}},
            'labels.csv, row 4: label is "fish"',
        ),
    ],
)
def test_a_mistake_gets_one_message_and_harms_no_result(study, sections, message):
    before = everything(study)
    configure(study, **sections)
    done = command("corpusmill", "run", study)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 2
    assert everything(study) == before


def test_plain_snakemake_gives_the_same_message_without_a_traceback(study):
    configure(study, modles=[])
    done = command("snakemake", "--cores", 1, "--directory", study, cwd=paths.HOME)
    assert done.returncode == 1
    assert done.stderr.count("not a known key") == 1
    assert "Traceback" not in done.stderr


def test_a_mistake_that_only_a_job_meets_gets_one_message_too(study):
    (study / "mine.py").write_text("def f(document):\n    return 1 / 0\n")
    configure(study, features={"declared": {"x": {"python": "mine.py:f"}}})
    done = command("corpusmill", "run", study)
    assert done.returncode == 2
    assert done.stderr.startswith("mine.py, line 2: f failed on the document")
    assert len(done.stderr.splitlines()) == 2


def test_a_second_run_in_one_study_stops_at_once(study):
    with (study / paths.LOCK).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        done = command("corpusmill", "run", study)
    assert done.returncode == 2
    assert "Another run" in done.stderr


def test_other_options_reach_snakemake(study):
    before = Outcome(study).files()
    configure(study, targets={"stars": {"kind": "ordinal"}})
    done = command("corpusmill", "run", "--until", "split_documents", "--dry-run", cwd=study)
    assert done.returncode == 0, done.stderr
    assert "split_documents" in done.stdout
    assert "fit_model" not in done.stdout
    assert Outcome(study).files() == before

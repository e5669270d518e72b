import fcntl
import os
import signal
import subprocess
import sys
import time

import pytest
from studies import Outcome, make_study, refusal

from corpusmill import paths

# The first call holds a lock, which only the end of its process lets go, and waits to be released.
WAITING = """
import fcntl, os, time

def f(document):
    if not os.path.exists("started"):
        fcntl.flock(os.open("job.lock", os.O_CREAT | os.O_RDWR), fcntl.LOCK_EX)
        open("started", "w").close()
        while not os.path.exists("released"):
            time.sleep(0.01)
    return 1
"""


@pytest.fixture
def start(tmp_path):
    """Start a run in `tmp_path`, and return once a job of it is inside a feature."""
    features = {"use": ["declared", "words"], "declared": {"f": {"python": "mine.py:f"}}}
    make_study(tmp_path, unlabelled=0, features=features)
    (tmp_path / "mine.py").write_text(WAITING)

    def start(*arguments):
        command = [sys.executable, "-m", *map(str, arguments)]
        run = subprocess.Popen(command, cwd=paths.HOME, start_new_session=True)
        while not (tmp_path / "started").exists():
            assert run.poll() is None
            time.sleep(0.01)
        return run

    yield start
    (tmp_path / "released").touch()


def is_let_go(path):
    with path.open() as lock:
        for _ in range(1000):
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return True
            except BlockingIOError:
                time.sleep(0.01)
    return False


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=["TERM", "KILL"])
@pytest.mark.parametrize(
    "command",
    [
        ("corpusmill", "run"),
        ("snakemake", "--set-threads", "extract_features=2", "--cores", 2, "--directory"),
    ],
    ids=["warm", "afresh"],
)
def test_jobs_end_with_the_main_process(tmp_path, start, command, number):
    run = start(*command, tmp_path)
    run.send_signal(number)
    assert is_let_go(tmp_path / "job.lock")
    assert run.wait(30) == (1 if number == signal.SIGTERM else -number)


def test_a_suspended_run_fails_no_document(tmp_path, start):
    run = start("corpusmill", "run", tmp_path)
    os.killpg(run.pid, signal.SIGSTOP)
    time.sleep(6)
    os.killpg(run.pid, signal.SIGCONT)
    (tmp_path / "released").touch()
    assert run.wait() == 0
    assert set(Outcome(tmp_path).table("documents")["status"]) == {"ok"}


def test_code_that_is_edited_during_a_run_stops_it(tmp_path, start):
    run = start("corpusmill", "run", tmp_path)
    (tmp_path / "mine.py").write_text(WAITING.replace("return 1", "return 2"))
    (tmp_path / "released").touch()
    assert run.wait() == 2
    assert not Outcome(tmp_path).files()


def test_a_run_says_so_if_a_clusters_jobs_of_an_earlier_one_live_on(tmp_path):
    study = make_study(tmp_path)
    (study / paths.WORK).mkdir(parents=True)
    (study / paths.LOCK).touch()
    with (study / paths.JOBS_LOCK).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        assert "Jobs of an earlier run are still at work" in refusal("run", study)

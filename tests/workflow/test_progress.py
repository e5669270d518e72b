import os
import time

from corpusmill import progress
from corpusmill.progress import stage, track
from corpusmill.workflow import job_progress
from corpusmill.workflow.progress import _OfJob


def test_loops_within_stages_are_described_from_the_outside_in():
    with stage("tuning"):
        seen = [progress.describe() for _ in track("a", "member") for _ in track("ab", "fold")]
    assert seen == ["tuning, fold 1 of 2", "tuning, fold 2 of 2"]
    assert not progress.describe()


def test_a_long_loop_says_how_much_time_is_left(monkeypatch):
    steps = track(range(30), "batch")
    for _ in range(11):
        next(steps)
    later = time.monotonic() + 60
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert progress.describe() == "batch 11 of 30 (0:02:00 left)"
    steps.close()
    assert not progress.describe()


def test_long_work_tells_its_log_and_the_bar_how_far_it_is(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_NOTES", 0.01)
    bar, deadline = _OfJob(tmp_path), time.monotonic() + 30
    with stage("fold", 2), job_progress.telling_progress("[red]"):
        while not (shown := bar.__rich__().plain) and time.monotonic() < deadline:
            time.sleep(0.01)
    assert shown.startswith("[red], after 0:00:") and shown.endswith(": fold 1 of 2")
    assert shown in capfd.readouterr().err
    assert not bar.__rich__().plain


def test_quick_work_says_nothing(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    with job_progress.telling_progress("fit model"):
        pass
    assert not capfd.readouterr().err and not list(tmp_path.iterdir())


def test_a_command_shows_its_progress_in_a_terminal_only_and_wipes_it(monkeypatch, capfd):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_NOTES", 0.01)
    with progress.on_terminal("predict"):
        time.sleep(0.1)
    assert not capfd.readouterr().err
    monkeypatch.setattr(os, "isatty", lambda _: True)
    shown, deadline = "", time.monotonic() + 30
    with stage("batch", 3), progress.on_terminal("predict"):
        while not (shown := capfd.readouterr().err) and time.monotonic() < deadline:
            time.sleep(0.01)
    assert shown.startswith("\r\x1b[Kpredict, after") and shown.endswith("batch 1 of 3")
    assert capfd.readouterr().err.endswith("\r\x1b[K")

import re
import signal
from time import sleep
from types import SimpleNamespace

import pytest

from corpusmill.corpus import timeout
from corpusmill.io.items import Unreadable


def test_each_feature_has_its_own_time_and_the_gaps_count_for_none(monkeypatch):
    now = 0
    monkeypatch.setattr(timeout, "time", SimpleNamespace(thread_time=lambda: now))

    def ring_after(seconds):
        nonlocal now
        now += seconds
        signal.raise_signal(signal.SIGPROF)

    with timeout.stopwatch() as time:
        for feature, seconds in (("first", 4), (None, 60), ("second", 4)):
            time(feature)
            ring_after(seconds)
        with pytest.raises(Unreadable, match="the feature second took more than 5 seconds"):
            ring_after(2)
    assert signal.getitimer(signal.ITIMER_PROF) == (0, 0)


def test_time_spent_waiting_counts_for_nothing(monkeypatch):
    monkeypatch.setattr(timeout, "SECONDS_PER_FEATURE", 0.1)
    with timeout.stopwatch() as time:
        time("mine")
        sleep(0.3)
        with pytest.raises(Unreadable, match=r"mine took more than 0\.1 seconds"):
            re.search("(x+)+y", "x" * 80)

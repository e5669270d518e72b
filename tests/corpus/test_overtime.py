import signal
from types import SimpleNamespace

import pytest

from corpusmill.corpus import overtime
from corpusmill.corpus.items import Unreadable


def test_each_feature_has_its_own_time_and_the_gaps_count_for_none(monkeypatch):
    now = 0
    monkeypatch.setattr(overtime, "time", SimpleNamespace(monotonic=lambda: now))

    def ring_after(seconds):
        nonlocal now
        now += seconds
        signal.raise_signal(signal.SIGALRM)

    with overtime.stopwatch() as time:
        for feature, seconds in (("first", 4), (None, 60), ("second", 4)):
            time(feature)
            ring_after(seconds)
        with pytest.raises(Unreadable, match="the feature second took more than 5 seconds"):
            ring_after(2)
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)

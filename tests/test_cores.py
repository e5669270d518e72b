import multiprocessing
import os
import signal
import sys
import time

import pytest

from corpusmill.cores import in_copies
from corpusmill.errors import RunError, UserError


def test_copies_give_their_results_in_order_and_need_no_pickled_function():
    found = list(in_copies(lambda number: (number**2, os.getpid()), range(6), 2))
    assert [square for square, _ in found] == [0, 1, 4, 9, 16, 25]
    assert (os.getpid() in dict(found).values()) == (os.uname().sysname != "Linux")


def test_a_mistake_in_a_copy_reaches_the_user():
    def refuse(number):
        raise UserError(f"row {number} is wrong")

    with pytest.raises(UserError, match="row 0 is wrong"):
        list(in_copies(refuse, range(3), 2))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_killed_copy_is_reported_and_not_waited_for():
    with pytest.raises(RunError, match="was killed"):
        list(in_copies(lambda _: os.kill(os.getpid(), signal.SIGKILL), range(3), 2))
    assert not multiprocessing.active_children()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_an_interruption_ends_the_copies_without_waiting_for_their_work():
    found = in_copies(time.sleep, [0, 3600, 3600], 2)
    next(found)
    with pytest.raises(KeyboardInterrupt):
        found.throw(KeyboardInterrupt)
    assert not multiprocessing.active_children()

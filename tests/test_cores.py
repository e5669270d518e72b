import os

import pytest

from corpusmill.cores import in_copies
from corpusmill.errors import UserError


def test_copies_give_their_results_in_order_and_need_no_pickled_function():
    found = list(in_copies(lambda number: (number**2, os.getpid()), range(6), 2))
    assert [square for square, _ in found] == [0, 1, 4, 9, 16, 25]
    assert (os.getpid() in dict(found).values()) == (os.uname().sysname != "Linux")


def test_a_mistake_in_a_copy_reaches_the_user():
    def refuse(number):
        raise UserError(f"row {number} is wrong")

    with pytest.raises(UserError, match="row 0 is wrong"):
        list(in_copies(refuse, range(3), 2))

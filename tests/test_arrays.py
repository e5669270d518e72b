import numpy as np
import pytest

from corpusmill.arrays import descending, offsets, owners, sorted_with_order


@pytest.mark.parametrize("step", [1, 2**58], ids=["room for the places", "no room"])
def test_keys_of_any_size_are_sorted_stably(step):
    keys = np.random.default_rng(0).integers(20, size=500) * step
    found, order = sorted_with_order(keys)
    assert order.tolist() == sorted(range(500), key=keys.__getitem__)
    assert found.tolist() == sorted(keys)


def test_an_empty_run_owns_no_place():
    assert owners(offsets([2, 0, 1, 0])).tolist() == [0, 0, 2]


def test_values_that_differ_only_by_rounding_keep_their_order():
    assert descending(np.array([0.3, 0.1 + 0.2, 1]), 10).tolist() == [2, 0, 1]

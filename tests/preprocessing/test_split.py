import numpy as np
import pytest
from builders import extracted
from studies import FILLER

from corpusmill.config.sections import Splitting
from corpusmill.errors import UserError
from corpusmill.preprocessing.duplicates import find_copies
from corpusmill.preprocessing.split import split_documents
from corpusmill.targets.labels import Labels
from corpusmill.targets.target import Target


def split(size, copies=None, columns=None, seed=0, **settings):
    ids = [f"d{n:05}" for n in range(size)]
    values = {
        "a": {id: n % 3 for n, id in enumerate(ids)},
        "b": {id: n % 10 == 0 for n, id in enumerate(ids)},
    }
    targets = [Target(name, "class", "accuracy", ["0", "1", "2"]) for name in values]
    given = {name: {id: of(n) for n, id in enumerate(ids)} for name, of in (columns or {}).items()}
    labels = Labels(ids, targets, values, **given)
    copies = np.arange(size) if copies is None else copies
    return split_documents(ids, labels, copies, Splitting(**settings), seed)


def test_the_split_is_stratified_on_all_targets_jointly():
    [fold] = split(1200).outer
    assert np.bincount(fold.held % 3 * 2 + (fold.held % 10 == 0)).tolist() == [90, 10] * 3
    assert [len(inner.held) for inner in fold.inner] == [180] * 5
    assert sorted(np.concatenate([inner.held for inner in fold.inner])) == list(fold.train)


@pytest.mark.parametrize("seed", range(3))
def test_one_percent_more_documents_move_under_two_percent(seed):
    before, after = (split(size, seed=seed).table().to_pandas()[:2000] for size in (2000, 2020))
    assert (before["part"] != after["part"]).mean() < 0.02


def test_the_seed_changes_the_split():
    assert list(split(100).outer[0].held) != list(split(100, seed=1).outer[0].held)


@pytest.mark.parametrize("scheme", ["holdout", "cross_validation"])
def test_groups_and_copies_stay_on_one_side_of_every_fold(scheme):
    copies = np.arange(200)
    copies[100::10] -= 100
    result = split(200, copies, {"groups": lambda n: str(n // 5)}, scheme=scheme)
    for fold in (each for outer in result.outer for each in outer.folds):
        assert len(fold.held)
        assert not set(fold.train // 5) & set(fold.held // 5)
        assert not set(copies[fold.train]) & set(copies[fold.held])
    assert not len(result.left_out)


def test_cross_validation_tests_every_document_once():
    result = split(103, scheme="cross_validation")
    assert sorted(np.concatenate([fold.held for fold in result.outer])) == list(range(103))


def test_there_are_never_more_folds_than_groups():
    result = split(60, columns={"groups": lambda n: str(min(n // 5, 2))}, scheme="cross_validation")
    assert [len(fold.inner) for fold in result.outer] == [2, 2, 2]
    with pytest.raises(UserError, match="only 2 groups"):
        split(60, columns={"groups": lambda n: str(n % 2)})


@pytest.mark.parametrize("scheme", ["holdout", "cross_validation"])
def test_the_users_folds_are_kept(scheme):
    result = split(100, columns={"folds": lambda n: str(n % 10 + 1)}, scheme=scheme, test_size=0)
    assert result.table()["fold"].to_pylist() == [n % 10 + 1 for n in range(100)]


def test_with_the_users_split_a_copy_of_a_test_document_is_left_out_of_training():
    copies = np.arange(40)
    copies[30] = 3
    result = split(40, copies, {"is_test": lambda n: n < 10})
    assert list(result.outer[0].held) == list(range(10))
    assert list(result.left_out) == [30]
    assert 30 not in result.outer[0].train


def test_copies_and_near_copies_are_found_and_empty_texts_are_not_copies():
    chance = np.random.default_rng(0)
    long, other = (" ".join(chance.choice(FILLER, 400)) for _ in range(2))
    texts = [
        long,
        other,
        f"{long} printed on Monday",
        "Ok  lar",
        "ok lar",
        "",
        "",
        long[:800] + other[800:],
    ]
    assert find_copies(extracted(texts).text.fingerprints).tolist() == [0, 1, 0, 3, 3, 5, 6, 7]

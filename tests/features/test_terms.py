from collections import Counter

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from corpusmill.features.terms import TermCounts, count_named, merge_counts
from corpusmill.features.tokens import rough_hashes
from corpusmill.io.bundle import read_bundle, write_bundle

TERMS = st.sampled_from(["", "a", "b", "é", "eight to", "a long term, one", "a long tern, one"])
SHARDS = st.lists(st.lists(st.lists(TERMS).map(Counter), min_size=1), min_size=1, max_size=4)


@given(SHARDS, st.integers(1, 3))
def test_merging_keeps_exactly_the_terms_that_are_common_enough(shards, fewest):
    documents = [each for shard in shards for each in shard]
    counts = Counter(term for each in documents for term in each)
    kept = sorted(term for term, count in counts.items() if count >= fewest) or sorted(counts)
    merged = merge_counts(list(map(count_named, shards)), fewest)
    assert merged.vocabulary.to_pylist() == kept
    assert merged.counts.toarray().tolist() == [[each[x] for x in kept] for each in documents]


@given(st.text(), st.lists(st.text()), st.lists(st.text()))
def test_a_terms_rough_hash_owes_nothing_to_its_neighbours(term, before, after):
    among = rough_hashes(pa.array(["x", *before, term, *after])[1:])
    assert among[len(before)] == rough_hashes(pa.array([term]))[0]


def test_a_stored_shard_without_terms_is_merged_with_the_others(tmp_path):
    write_bundle(tmp_path / "empty", count_named([{}]))
    shards = [read_bundle(tmp_path / "empty", TermCounts, mapped=each) for each in (False, True)]
    merged = merge_counts([*shards, count_named([{"a": 1, "b": 1}, {"a": 2}])], 2)
    assert merged.counts.toarray().tolist() == [[0], [0], [1], [2]]

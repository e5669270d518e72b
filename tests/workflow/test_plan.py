from dataclasses import fields
from pathlib import Path

from corpusmill.workflow.plan import Plan


def plan_of(labelled, unlabelled, blocks=("words",)):
    shards = [f"labelled-{n}" for n in range(labelled)]
    shards += [f"unlabelled-{n}" for n in range(unlabelled)]
    given = [Path(), shards, ["1"], {}, list(blocks), list(blocks)]
    return Plan(*given, *(field.type() for field in fields(Plan)[len(given) :]))


def test_a_fit_asks_for_memory_by_the_labelled_shards_and_twice_as_much_at_each_retry():
    for unlabelled in (0, 1000):
        memory = plan_of(4, unlabelled).memory("labelled")
        assert [memory(None, attempt) for attempt in (1, 2, 3)] == [2000, 4000, 8000]


def test_a_slow_block_is_left_out_of_the_job_that_parses_a_shard():
    assert plan_of(1, 0, ["words", "zones", "embeddings"]).quick == ["words", "zones"]

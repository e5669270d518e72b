from corpusmill.study.plan import Plan


def plan_of(labelled, unlabelled, blocks=("words",)):
    shards = [f"labelled-{n}" for n in range(labelled)]
    shards += [f"unlabelled-{n}" for n in range(unlabelled)]
    return Plan(shards, ["1"], {}, list(blocks), False, False, True, [])


def test_a_fit_asks_for_memory_by_the_labelled_shards_and_twice_as_much_at_each_retry():
    for unlabelled in (0, 1000):
        memory = plan_of(4, unlabelled).memory("labelled")
        assert [memory(None, attempt) for attempt in (1, 2, 3)] == [2000, 4000, 8000]


def test_a_shard_asks_for_little_time_however_large_the_study_unless_a_block_is_slow():
    plain, slow = plan_of(30, 1000), plan_of(30, 1000, ["embeddings"])
    assert (plain.minutes("shard")(None, 1), slow.minutes("shard")(None, 1)) == (5, 30)
    assert slow.minutes_to_predict()(None, 1) == 5

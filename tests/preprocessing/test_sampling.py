import networkx as nx
import numpy as np
import pytest
from builders import graph_of
from studies import check, invent_rows, make_study, run_steps, write_sheet

from corpusmill.config.sections import Sampling
from corpusmill.errors import UserError
from corpusmill.preprocessing.sampling import sample_network

UNEVEN = [
    row for number, row in enumerate(invent_rows(180)) if row["label"] == "cats" or number < 60
]


@pytest.mark.parametrize(("method", "size"), [("random", 50), ("stratified", 0.5)])
def test_a_sample_has_its_size_and_the_rest_count_as_unlabelled(tmp_path, method, size):
    outcome = run_steps(make_study(tmp_path, UNEVEN, sample={"method": method, "size": size}))
    sampled = outcome.table("predictions").merge(outcome.table("split"))
    assert (len(sampled), len(outcome.table("predictions"))) == (50, 106)
    if method == "stratified":
        assert sampled["label"].value_counts().to_dict() == {"cats": 30, "dogs": 10, "fish": 10}


def test_balancing_touches_only_the_training_rows(tmp_path):
    metrics = run_steps(make_study(tmp_path, UNEVEN, sample={"method": "balanced"})).metrics()
    assert (metrics["n_train"], metrics["n_test"]) == (45, 25)


@pytest.mark.parametrize(
    ("method", "reach"), [("neighbours", 1), ("hops", 3), ("components", None)]
)
def test_network_samples_agree_with_networkx(method, reach):
    reference = nx.gnm_random_graph(120, 100, seed=1, directed=True)
    graph, seeds = graph_of(120, reference.edges), [3, 40]
    expected = set().union(
        *(
            nx.single_source_shortest_path_length(reference.to_undirected(), seed, reach)
            for seed in seeds
        )
    )
    found = sample_network(
        graph, Sampling(method=method, seeds=[str(seed) for seed in seeds], hops=3), 0
    )
    assert set(found) == expected
    assert set(zip(*graph.among(found).links.nonzero(), strict=True)) == set(
        reference.subgraph(expected).edges
    )


def test_the_time_column_tests_on_the_latest_however_dates_are_spelled(tmp_path):
    rows = [
        row | {"day": f"{28 - number // 3}.{1 + number % 2}.2024"}
        for number, row in enumerate(invent_rows(60))
    ]
    split = run_steps(make_study(tmp_path, rows, split={"time_column": "day"})).table("split")
    assert np.flatnonzero(split["part"] == "test").tolist() == list(range(1, 30, 2))


def test_combined_documents_add_up_their_counts(tmp_path):
    rows = [row | {"label": "ab"[number // 6 % 2]} for number, row in enumerate(invent_rows(60))]
    features = {"declared": {"images": {"count": "img"}}}
    study = make_study(
        tmp_path,
        rows,
        1,
        documents={"path": "pages", "combine_by": "author"},
        features=features,
        report="full",
    )
    outcome = run_steps(study)
    table = outcome.table("features").set_index("id")
    assert len(table) == 11
    assert table.loc["author 2", "images"] == sum(row["stars"] for row in rows[12:18])
    assert table.loc["author 2", "word_count"] == sum(
        len(row["text"].split()) for row in rows[12:18]
    )
    write_sheet(study / "labels.csv", invent_rows(60))
    with pytest.raises(UserError, match="for author 0"):
        check(study)

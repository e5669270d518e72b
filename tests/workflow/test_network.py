import io
import random

import pandas as pd
import pytest
from studies import (
    FILLER,
    Outcome,
    configure,
    invent_rows,
    make_study,
    run_snakemake,
    run_steps,
    write_sheet,
)

from corpusmill.cli import main

SECTIONS = {
    "network": {"edges": "edges.csv"},
    "split": {"column": "part"},
    "features": None,
    "models": "auto",
}


def linked_study(folder, relation="direct", **sections):
    """The text says nothing. Pages link to their own class, or else are linked to together."""
    chance = random.Random(0)
    rows = [row | {"text": " ".join(chance.choices(FILLER, k=12))} for row in invent_rows(150)]
    edges = []
    for number, row in enumerate(rows[:-1]):
        own = number % 3 if relation == "direct" else chance.randrange(3)
        targets = chance.sample(rows[:-1][own::3], 4)
        edges += [{"source": row["id"], "target": each["id"]} for each in targets]
        row["text"] += "".join(f'<a href="{each["id"]}"></a>' for each in targets)
    study = make_study(folder, rows, 0, **SECTIONS | sections)
    write_sheet(study / "labels.csv", rows[:120])
    write_sheet(study / "edges.csv", edges)
    return study, rows


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    study, _ = linked_study(tmp_path_factory.mktemp("network"), report="full")
    run_snakemake(study)
    return study


def test_links_predict_what_text_cannot_and_the_report_compares_them(finished):
    outcome = Outcome(finished)
    table = pd.read_csv(outcome.folder / "tables/label-text-and-links.csv").set_index("Evidence")[
        "Test macro-F1"
    ]
    assert table["Text alone"] < 0.6 < 0.9 < min(table["Links alone"], outcome.score("macro_f1"))
    assert "100% join two that share a label" in outcome.report
    assert outcome.table("predictions")["label_predicted"].notna().sum() == 150
    assert run_snakemake(finished) == []


@pytest.mark.parametrize("models", [["wvrn"], ["stack"], ["svm"]])
def test_predict_with_edges_repeats_the_run_and_without_says_so(tmp_path, capsys, models):
    study, rows = linked_study(tmp_path, models=models)
    expected = run_steps(study).table("predictions").tail(30)
    arguments = [
        "predict",
        str(study / "results/targets/label/model"),
        *(str(study / "pages" / row["id"]) for row in rows[120:]),
    ]
    capsys.readouterr()
    assert main([*arguments, "--edges", str(study / "edges.csv")]) == 0
    found = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert found["label_predicted"].tolist() == expected["label_predicted"].tolist()
    assert found["label_confidence"].tolist() == pytest.approx(
        expected["label_confidence"].tolist(), abs=1e-4
    )
    assert main(arguments) == 0
    output = capsys.readouterr()
    assert "text alone" in output.err
    assert pd.read_csv(io.StringIO(output.out))["label_predicted"].notna().all()


def test_held_out_labels_reach_no_prediction(tmp_path):
    study, rows = linked_study(tmp_path)
    before = run_steps(study).table("targets/label/predictions")
    write_sheet(
        study / "labels.csv",
        [row | {"label": "cats"} if row["part"] == "test" else row for row in rows[:120]],
    )
    assert (
        run_steps(study)
        .table("targets/label/predictions")["prediction"]
        .equals(before["prediction"])
    )


def test_shuffled_labels_score_at_chance(tmp_path):
    study, rows = linked_study(tmp_path, split={"scheme": "cross_validation", "folds": 3})
    labels = random.Random(0).sample([row["label"] for row in rows], 150)
    write_sheet(
        study / "labels.csv",
        [row | {"label": label} for row, label in zip(rows, labels, strict=True)],
    )
    for scores in run_steps(study).metrics()["models"].values():
        assert scores["test"]["accuracy"] < 0.45


def test_links_in_pages_equal_the_table_and_auto_finds_cocitation(tmp_path):
    study, _ = linked_study(tmp_path, "cocitation", models=["wvrn"])
    from_table = run_steps(study).table("edges")
    configure(study, **SECTIONS | {"network": {"edges": "links"}, "models": ["wvrn"]})
    outcome = run_steps(study)
    assert outcome.table("edges").equals(from_table)
    assert outcome.metrics()["models"]["wvrn"]["parameters"] == {"relation": "cocitation"}


@pytest.mark.parametrize(("target", "kind"), [("stars", "ordinal"), ("price", "number")])
def test_wvrn_takes_scales_and_numbers(tmp_path, target, kind):
    study, rows = linked_study(tmp_path, targets={target: {"kind": kind}}, models=["wvrn", "stack"])
    write_sheet(study / "labels.csv", [row | {target: n % 3} for n, row in enumerate(rows[:120])])
    outcome = run_steps(study)
    assert max(outcome.score("mae", target, model) for model in ("wvrn", "stack")) < 0.2


def test_a_network_sample_limits_the_study_to_what_the_seeds_reach(tmp_path):
    sample = {"method": "components", "seeds": ["000.html", "001"]}
    outcome = run_steps(linked_study(tmp_path, sample=sample, models=["wvrn"])[0])
    sampled = outcome.table("predictions").merge(outcome.table("split"))
    assert sampled["label"].value_counts().to_dict() == {"cats": 40, "dogs": 40}
    assert len(outcome.table("predictions")) == 150


def test_predict_reads_the_links_of_new_pages(tmp_path, capsys):
    study, _ = linked_study(tmp_path, network={"edges": "links"}, models=["wvrn"])
    run_steps(study)
    (study / "new.html").write_text('<a href="001.html">one</a> <a href="004.html">two</a>')
    capsys.readouterr()
    assert (
        main(
            [
                "predict",
                str(study / "results/targets/label/model"),
                str(study / "new.html"),
                "--edges",
                "links",
            ]
        )
        == 0
    )
    assert "new.html,ok,dogs" in capsys.readouterr().out

import random
from itertools import pairwise

import numpy as np
import pytest
from studies import FILLER, TOPICS, check, configure, run_steps, write_sheet

from corpusmill import Study, load_model
from corpusmill.corpus.passages import cut_passages
from corpusmill.errors import UserError


@pytest.mark.parametrize(
    ("sentence", "end"),
    [
        ("Mr. J. Smith paid 3.5 dollars, i.e. too much, for the “boat.” ", "” "),
        ("the film is long , and not very good at all . ", ". "),
        ("今天天气很好，我们和朋友一起去公园散步。", "。"),
    ],
)
def test_passages_are_even_cover_the_text_and_end_with_a_sentence(sentence, end):
    spans = cut_passages(text := sentence * 100, 50)
    assert spans[0][0] == 0 and all(a[1] == b[0] for a, b in pairwise(spans))
    assert 15 <= len(spans) <= 28 and spans[-1][1] == len(text)
    assert all(text[a:b].endswith(end) and (b - a) % len(sentence) == 0 for a, b in spans)


def test_a_text_without_stops_is_cut_between_words_and_a_short_one_is_not_cut():
    assert cut_passages("word " * 100, 50) == [(0, 250), (250, 500)]
    assert (cut_passages("One. Two.", 50), cut_passages("", 50)) == ([(0, 9)], [(0, 0)])


def book(chance, topics, signal=0.5, own=()):
    """Sentences of ten words, three for each topic in turn."""
    sentences = []
    for topic in (topic for topic in topics for _ in range(3)):
        hint = TOPICS[topic if chance.random() < signal else chance.choice(list(TOPICS))]
        words = [*chance.choices([*FILLER, *own * 20], k=9), chance.choice(hint)]
        sentences.append(" ".join(words).capitalize() + ".")
    return " ".join(sentences)


def make(study, rows, **sections):
    write_sheet(study / "a.csv", rows)
    documents = {"path": "a.csv", "passages": 30}
    configure(study, **{"documents": documents, "labels": None} | sections)
    return study


def test_a_prediction_moves_through_a_document_and_scores_count_documents(tmp_path):
    chance, names = random.Random(0), list(TOPICS)
    rows = [
        {
            "id": n,
            "text": book(chance, [names[n % 3]] * 6, 0.9),
            "label": names[n % 3],
            "size": n % 3,
        }
        for n in range(36)
    ]
    turning = book(chance, ["cats"] * 4 + ["fish"] * 6, 1)
    rows += [{"id": "turning", "text": turning}, {"id": "blank", "text": ""}]
    targets = {"label": {}, "size": {"kind": "number"}}
    outcome = run_steps(make(tmp_path, rows, targets=targets, models=None, report="full"))
    passages, predictions = outcome.table("passages"), outcome.table("predictions").set_index("id")
    own = passages[passages["id"] == "turning"]
    assert own["label_predicted"].tolist() == ["cats"] * 4 + ["fish"] * 6
    assert own["passage"].tolist() == list(range(1, 11))
    assert "".join(turning[a:b] for a, b in zip(own["start"], own["end"], strict=True)) == turning
    assert (len(passages), len(predictions), len(outcome.table("split"))) == (227, 38, 36)
    assert outcome.metrics()["n_test"] == 9 and outcome.score("accuracy") == 1
    assert (
        "Through a document" in outcome.report and "figures/label-passages-1.svg" in outcome.files()
    )
    again = load_model(outcome.folder / "targets/label/model").predict(turning)
    assert again["label_p_fish"][0] == pytest.approx(predictions["label_p_fish"]["turning"])
    assert Study(tmp_path).matrix("words")[0].shape[0] == 38


@pytest.mark.parametrize("split", [{}, {"scheme": "cross_validation", "folds": 3}])
def test_no_passage_is_predicted_by_a_model_that_saw_its_document(tmp_path, split):
    """Each book has words of its own, which would give away its label, though that is random."""
    chance = random.Random(1)
    rows = [
        {
            "id": n,
            "text": book(chance, ["cats"] * 5, own=[f"hero{n // 2}x{n % 2}"]),
            "label": "ab"[n % 2],
        }
        for n in range(80)
    ]
    features = {"use": ["words"], "words": {"min_documents": 1, "ngrams": 1}}
    outcome = run_steps(make(tmp_path, rows, split=split, features=features))
    passages = outcome.table("passages")
    assert (
        passages["label_predicted"] == ["ab"[int(id) % 2] for id in passages["id"]]
    ).mean() < 0.65


def test_a_passages_probability_holds_for_passages(tmp_path):
    chance, names = random.Random(2), list(TOPICS)
    truth = {str(n): chance.choice(names) for n in range(450)}
    rows = [
        {"id": id, "text": book(chance, [name] * 8, 0.4), "label": name * (int(id) < 150)}
        for id, name in truth.items()
    ]
    passages = run_steps(make(tmp_path, rows)).table("passages")
    new = passages[passages["id"].astype(int) >= 150]
    is_right = new["label_predicted"] == new["id"].map(truth)
    for _, own in is_right.groupby(
        np.digitize(new["label_confidence"], new["label_confidence"].quantile([1 / 3, 2 / 3]))
    ):
        assert own.mean() == pytest.approx(new["label_confidence"][own.index].mean(), abs=0.06)


def test_without_targets_the_passages_are_listed(tmp_path):
    rows = [{"id": n, "text": book(random.Random(n), ["cats"] * 2)} for n in range(12)]
    table = run_steps(make(tmp_path, rows, targets=None, models=None)).table("passages")
    assert (list(table), len(table)) == (["id", "passage", "start", "end"], 24)


def test_passages_do_not_go_with_a_network(tmp_path):
    with pytest.raises(UserError, match="does not go with a network"):
        check(make(tmp_path, [{"id": 1, "text": "a"}], network={"edges": "links"}))


@pytest.mark.parametrize("models", [None, ["svm"]])
def test_what_gives_a_whole_page_away_has_no_say_in_its_passages(tmp_path, models):
    chance, names = random.Random(3), list(TOPICS)
    rows = [
        {"id": n, "text": f'<p class="{x}">{book(chance, [x] * 3, 0.8)}</p>', "label": x}
        for n, x in enumerate(names * 12)
    ]
    rows.append({"id": "new", "text": f'<p class="dogs">{book(chance, ["cats", "fish"], 1)}</p>'})
    features = {"use": ["words", "markup"]}
    passages = run_steps(make(tmp_path, rows, models=models, features=features)).table("passages")
    assert passages["label_predicted"].tolist()[-2:] == ["cats", "fish"]

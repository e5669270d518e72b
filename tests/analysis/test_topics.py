import random

import pytest
from sklearn.metrics import normalized_mutual_info_score
from studies import FILLER, TOPICS, make_study, run_steps

from corpusmill import Study


def news(count):
    """Every section is full of stop words, and each year has another mix of sections."""
    rows = []
    for number in range(count):
        chance, year = random.Random(number), 2020 + number % 2
        label = chance.choice(["cats", "cats", "dogs"] if year == 2020 else ["dogs", "fish"])
        words = chance.choices(FILLER, k=6) + chance.choices(TOPICS[label], k=6)
        words += chance.choices(["of the", "and then", "it was", "because"], k=4)
        chance.shuffle(words)
        rows.append(
            {"id": f"{number:03}.html", "text": " ".join(words), "label": label, "year": year}
        )
    return rows


@pytest.mark.parametrize("targets", [None, {"label": {}}])
def test_topics_recover_the_sections_with_or_without_labels(tmp_path, targets):
    rows = news(150)
    sections = {"targets": targets, "estimate": {"by": "year"}, "report": "full"}
    make_study(tmp_path, rows, unlabelled=0, topics={"k": 3}, **sections)
    outcome = run_steps(tmp_path)
    shares = Study(tmp_path).topics().filter(like="topic_")
    assert shares.sum(axis=1).to_numpy() == pytest.approx(1)
    found = shares.idxmax(axis=1)
    assert normalized_mutual_info_score([row["label"] for row in rows], found) == pytest.approx(1)
    section = outcome.report.split("<h2>Topics</h2>")[1].split("<h2>")[0]
    assert all(word in section for words in TOPICS.values() for word in words)
    assert "by year" in section
    assert ("by label" in section) == bool(targets)
    terms = (outcome.folder / "tables/topics.csv").read_text().splitlines()[1:]
    assert {
        frozenset(x for x in TOPICS if all(w in line for w in TOPICS[x])) for line in terms
    } == {frozenset([name]) for name in TOPICS}

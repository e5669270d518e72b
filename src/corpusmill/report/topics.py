"""What the corpus is about."""

from collections.abc import Iterator

import pandas as pd

from corpusmill.analysis.excerpts import about
from corpusmill.audit.results import Results
from corpusmill.errors import counted
from corpusmill.report.breakdowns import breakdowns
from corpusmill.report.parts import Paragraph, Part, Table, folded

_NAMED, _TERMS_IN_NAME = 3, 3


def topics_headline(results: Results) -> str | None:
    if len(results.topics) < 2:
        return None
    shares = _shares(results).mean().sort_values(ascending=False, kind="stable")[:_NAMED]
    largest = "; ".join(
        f"{name.partition(' ')[2]} ({share:.0f}%)" for name, share in shares.items()
    )
    return f"Of its {counted(len(results.topics), 'topic')}, the largest are about: {largest}."


def _shares(results: Results) -> pd.DataFrame:
    """In per cent, under each topic's number and first terms."""
    assert results.topic_shares is not None
    titles = [
        f"{n}. {', '.join(x.terms[:_TERMS_IN_NAME])}" for n, x in enumerate(results.topics, 1)
    ]
    return 100 * results.topic_shares.set_index("id").set_axis(titles, axis=1)


def parts(results: Results) -> Iterator[Part]:
    if len(results.topics) < 2:
        return
    shares = _shares(results)
    texts = results.texts_of([id for each in results.topics for id in each.typical])
    excerpts = [
        [(str(number), id, about(each.terms, texts[id])) for id in each.typical]
        for number, each in enumerate(results.topics, 1)
    ]
    yield Paragraph(
        "Each document is a mixture of these topics, which were found without any label. They are "
        "one way to cut up the corpus, and another number of topics gives another. Even a document "
        "that is about none is shared among them, so a share overstates a narrow theme and "
        "flattens its trend, most of all in short texts. topics.parquet has each one's shares."
    )
    yield Table(
        "topics",
        "Each topic's share of the corpus, its distinctive terms, and a typical excerpt.",
        ["Topic", "%", "Terms", "Excerpt"],
        [
            [str(number), round(float(share), 1), ", ".join(each.terms), own[0][2] if own else ""]
            for number, (each, share, own) in enumerate(
                zip(results.topics, shares.mean(), excerpts, strict=True), 1
            )
        ],
    )
    rows = [row for own in excerpts for row in own]
    typical = Table(
        "topic-excerpts",
        "Typical documents.",
        ["Topic", "Document", "Excerpt"],
        rows,
        is_grouped=True,
    )
    yield from folded("More excerpts", [typical])
    yield from breakdowns(results, "topics", "Each topic's share in per cent", shares)

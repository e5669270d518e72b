"""The corpus's words."""

from collections.abc import Iterator

from corpusmill.audit.results import Results
from corpusmill.report.clouds import word_cloud
from corpusmill.report.parts import Paragraph, Part, Row, Table
from corpusmill.targets.classes import MOST_DIRECTIONS


def parts(results: Results) -> Iterator[Part]:
    exploration = results.exploration
    if not (exploration and exploration.commonest):
        return
    is_holdout = results.labelled and results.labelled.split.is_holdout
    which = "training documents" if is_holdout else "documents"
    yield Paragraph(f"Counted in {exploration.n_documents:,} {which}.")
    tables = [
        Table(
            "term-frequencies",
            "The commonest content words.",
            ["Word", "Occurrences", "Documents"],
            exploration.commonest,
        )
    ]
    if exploration.collocations:
        caption = "Words that occur together far more than by chance, by log-likelihood."
        tables.append(
            Table(
                "word-associations",
                caption,
                ["Pair", "Occurrences", "G²"],
                exploration.collocations,
            )
        )
    yield Row(tables)
    clouds = [(name, weights) for name, weights in exploration.clouds.items() if weights]
    target = results.targets[0].target.name if results.targets else ""
    yield Row(
        [
            word_cloud(
                f"word-cloud-{place}",
                f"Words that mark {target} {name}."
                if name
                else "Words that are frequent, but not everywhere.",
                weights,
            )
            for place, (name, weights) in enumerate(clouds[: MOST_DIRECTIONS + 1], 1)
        ]
    )

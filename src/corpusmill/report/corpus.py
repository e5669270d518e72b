"""What was read, and what it is like."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from corpusmill.audit.results import Results
from corpusmill.corpus.language import language_name, main_languages
from corpusmill.errors import counted, listed
from corpusmill.report import features, labels, maps, terms
from corpusmill.report.parts import Paragraph, Part, Table, folded


def parts(results: Results) -> Iterator[Part]:
    if (results.documents["status"] == "ok").all():
        yield Paragraph(
            f"All {counted(len(results.documents), 'document')} were read, and had text."
        )
    else:
        yield _statuses(results.documents)
    if languages := main_languages(told := results.languages):
        total = sum(told.values())
        shares = (f"{told[each] / total:.0%} are in {language_name(each)}" for each in languages)
        yield Paragraph(f"Of the {total:,} whose language is clear, {listed(shares, 6)}.")
    if results.labelled:
        sizes = np.bincount(results.labelled.split.copies)
        yield Paragraph(
            f"{sizes[sizes > 1].sum():,} of the labelled documents are copies or near copies of "
            f"another, in {counted(int((sizes > 1).sum()), 'set')}. No model is tested on a copy "
            "of a document that it learned from."
            if sizes.max() > 1
            else "No two labelled documents are copies or near copies of each other."
        )
    topics = {"Labels": labels, "Features": features, "Words": terms, "Map and clusters": maps}
    for title, topic in topics.items():
        yield from folded(title, topic.parts(results))


def _statuses(documents: pd.DataFrame) -> Table:
    rows = [
        [status, detail, len(ids), "" if status == "ok" else listed(ids)]
        for (status, detail), ids in documents.fillna("").groupby(["status", "detail"])["id"]
    ]
    rows.sort(key=lambda row: row[0] != "ok")
    return Table("documents", "Every input file.", ["Status", "Reason", "Files", "Such as"], rows)

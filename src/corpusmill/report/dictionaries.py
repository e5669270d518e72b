"""How often each category of the dictionaries occurs, and by which words."""

from collections.abc import Iterator

import pandas as pd

from corpusmill.audit.results import Results
from corpusmill.report.breakdowns import breakdowns
from corpusmill.report.parts import Cell, Paragraph, Part, Table, folded

_HITS_SHOWN, _MOST_UNFOLDED = 8, 12


def parts(results: Results) -> Iterator[Part]:
    if not results.hits:
        return
    rates = 100 * pd.DataFrame(results.named_features("dictionaries")).set_axis(
        results.features["id"]
    )
    yield Paragraph(
        "Read each category's commonest hits. A word that means something else in this corpus, as "
        "vice does in vice president, can make most of a rate."
    )
    rows: list[list[Cell]] = []
    for name, hits in results.hits.items():
        commonest = sorted(hits.items(), key=lambda each: (-each[1], each[0]))[:_HITS_SHOWN]
        shown = ", ".join(f"{hit} ({count / hits.total():.0%})" for hit, count in commonest)
        rows.append([name, float(rates[name].mean()), hits.total(), shown])
    table = Table(
        "dictionaries",
        "Each category's mean rate per 100 words, and its hits outside the test documents.",
        ["Category", "Rate", "Hits", "Commonest hits"],
        rows,
    )
    yield from (
        folded(f"All {len(rows)} categories", [table]) if len(rows) > _MOST_UNFOLDED else [table]
    )
    yield from breakdowns(results, "dictionaries", "Each category's mean rate per 100 words", rates)

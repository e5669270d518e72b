"""What sets the classes apart, and what the chosen model weighs."""

from collections.abc import Iterator

from corpusmill.evaluate.results import Results, TargetResults
from corpusmill.report.parts import Heading, Paragraph, Part, Row, Table

_MOST_SIDES = 24
_WEIGHTS_SHOWN = 15


def parts(results: Results) -> Iterator[Part]:
    for each in results.targets:
        yield Heading(each.target.name)
        yield Paragraph(
            "The features that correlate most with the label in the training documents, each taken "
            "alone. A term counts as present or absent. Documents is the number in which the "
            f"feature is not zero. targets/{each.key}/ranking.parquet scores every feature."
        )
        yield Row(list(_telling(each)))
        if len(each.coefficients) and not each.target.classes:
            yield _weights(each)


def _telling(results: TargetResults) -> Iterator[Table]:
    sides = list(results.telling.groupby("side", sort=False))[:_MOST_SIDES]
    for place, (side, top) in enumerate(sides, start=1):
        name = results.target.name
        yield Table(
            f"{results.key}-top-features-{place}",
            f"Marks {side}" if results.target.kind == "class" else f"Goes with {side} {name}",
            ["Feature", "Block", "r", "Documents"],
            top[["feature", "block", "strength", "documents"]].to_numpy().tolist(),
        )


def _weights(results: TargetResults) -> Table:
    weights = results.coefficients
    raising, lowering = weights[weights["coefficient"] > 0], weights[weights["coefficient"] < 0]
    columns = ["feature", "block", "coefficient", "per"]
    return Table(
        f"{results.key}-coefficients",
        f"What the saved model adds to {results.target.name}, other things being equal: the "
        "features that raise it most, then those that lower it most.",
        ["Feature", "Block", f"Change in {results.target.name}", "Per"],
        [
            row
            for side in (raising, lowering)
            for row in side[columns].head(_WEIGHTS_SHOWN).to_numpy().tolist()
        ],
    )

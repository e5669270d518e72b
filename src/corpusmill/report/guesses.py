"""What a codebook alone makes of the corpus, for a target without labels."""

from collections.abc import Iterator

from corpusmill import paths
from corpusmill.analysis.excerpts import opening
from corpusmill.analysis.unlabelled import Guessed
from corpusmill.audit.results import Results
from corpusmill.errors import listed
from corpusmill.report.parts import Cell, Heading, Paragraph, Part, Table

_SHARES_NAMED = 6


def guess_headline(guessed: Guessed) -> str:
    largest = sorted(guessed.shares.items(), key=lambda each: -each[1].counted)
    shares = listed((f"{name} {share.counted:.0%}" for name, share in largest), _SHARES_NAMED)
    return (
        f"{guessed.target.name}: predicted from the codebook alone, as {shares}. Without labels "
        "there is no score, no probability and no interval."
    )


def parts(results: Results) -> Iterator[Part]:
    keys = paths.file_names(results.config.targets)
    for guessed in results.guessed:
        texts = results.texts_of([id for own in guessed.typical for id in own])
        rows: list[list[Cell]] = [
            [name, size if not place else None, id, opening(texts.get(id, ""))]
            for name, size, own in zip(
                guessed.target.classes, guessed.sizes, guessed.typical, strict=True
            )
            for place, id in enumerate(own or [""])
        ]
        yield Heading(guessed.target.name)
        yield Paragraph(
            "Each document got the class whose description it is nearest to. If the examples are "
            "not what you mean, describe the class in the words that its documents would use."
        )
        yield Table(
            f"{keys[guessed.target.name]}-guesses",
            "How many documents each class was given, and those that most clearly have it.",
            ["Class", "Documents", "Such as", "Opening"],
            rows,
            is_grouped=True,
        )

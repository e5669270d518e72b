"""Draws a study's next round of documents to label, and writes its sheet and coding pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, get_args

import numpy as np

from corpusmill import paths
from corpusmill.analysis.drawing import deal, shuffled
from corpusmill.corpus.rounds import next_round
from corpusmill.errors import UserError, counted, listed, suggest
from corpusmill.io.sheets import fold, tidy
from corpusmill.progress import on_terminal
from corpusmill.study_config.model import Config
from corpusmill.study_config.reading import read_config
from corpusmill.workflow.corpus import read_corpus
from corpusmill.workflow.pool import Pool
from corpusmill.workflow.reader import Reader
from corpusmill.workflow.round_files import check_titles, round_rows, write_round

Method = Literal["random", "uncertain", "review"]
METHODS = get_args(Method)
MOST_CODERS = 100
# By default all coders share this part of a round, but no fewer documents than this.
_OVERLAP, _LEAST_OVERLAP = 0.2, 30
_LARGE_FOR_MAIL = 18_000_000


@dataclass(frozen=True)
class Round:
    """Printed, it is what `corpusmill label` prints."""

    # Its sheet, and the coding page of each coder.
    path: Path
    pages: list[Path]
    size: int
    method: Method
    notes: list[str]

    def __repr__(self) -> str:
        return "\n".join(self.notes)


@on_terminal("label")
def draw_round(
    study: Path,
    size: int,
    method: Method,
    by: str | None,
    coders: int | Sequence[str],
    overlap: int | None,
) -> Round:
    if method not in METHODS:
        raise UserError(f'The method cannot be "{method}".\n{suggest(str(method), METHODS)}')
    if not isinstance(size, int | np.integer) or size < 1:
        raise UserError(f"The size is {size!r}.\nGive a number of documents, such as 300.")
    config, origin = read_config([study / paths.CONFIG])
    check_titles(config, origin)
    names = _coder_names(coders, config)
    _check_dealing(len(names), overlap, size, method)
    path = next_round(study / paths.ROUNDS)
    with TemporaryDirectory() as scratch:
        corpus = read_corpus(config, origin, Path(scratch), study, by)
        pool = Pool(study, config, corpus, Reader(corpus, config), f"{config.seed}:{path.stem}")
        pick = {"random": pool.random, "uncertain": pool.uncertain, "review": pool.review}[method]
        picked = pick(size, by)
        # Whoever stops halfway down a shuffled sheet has still labelled a random sample.
        ids = shuffled(list(picked), f"{pool.seed}:order")
        if overlap is None:
            overlap = max(round(_OVERLAP * len(ids)), _LEAST_OVERLAP)
        dealt = deal(ids, len(names), overlap, f"{pool.seed}:coders")
        shares = {name: own for name, own in zip(names, dealt, strict=True) if own}
        rows = round_rows(
            ids, pool, picked if method == "random" else None, is_review=method == "review"
        )
        pages = write_round(path, rows, shares, pool)
    notes = [
        *_what_was_drawn(path, len(ids), size, method, by, pool),
        *_who_codes(pages, list(shares.values()), min(overlap, len(ids))),
        *_how_to_fill_in(method, pool),
    ]
    return Round(path, pages, len(ids), method, notes)


def _coder_names(coders: int | str | Sequence[str], config: Config) -> list[str]:
    """One coder alone needs no name."""
    if isinstance(coders, str):
        coders = int(coders) if coders.strip().isdecimal() else coders.split(",")
    if isinstance(coders, int | np.integer):
        if not 1 <= coders <= MOST_CODERS:
            raise UserError(
                f"--coders is {coders}.\nGive a number from 1 to {MOST_CODERS}, or names."
            )
        if len(config.labels.coder_columns) == coders:
            return config.labels.coder_columns
        return [f"coder{number}" for number in range(1, coders + 1)] if coders > 1 else [""]
    names = list(map(tidy, coders))
    if not (all(names) and 0 < len(set(map(fold, names))) == len(names) <= MOST_CODERS):
        raise UserError(
            f'--coders is "{listed(names, 9)}", which lacks a name, repeats one or has over '
            f"{MOST_CODERS}.\nGive a number, or names as in --coders ana,ben."
        )
    return names


def _check_dealing(n_coders: int, overlap: int | None, size: int, method: Method) -> None:
    if n_coders > 1 and method == "review":
        raise UserError("A review has the last word, so it has one coder.\nLeave out --coders.")
    if overlap is None:
        return
    if n_coders == 1:
        raise UserError("--overlap is for a round that coders share.\nAdd --coders, such as 2.")
    if not isinstance(overlap, int | np.integer) or not 0 <= overlap <= size:
        raise UserError(
            f"--overlap is {overlap!r}, but it is how many of the round's documents every coder "
            f"gets.\nGive a number from 0 to {size:,}."
        )


def _what_was_drawn(
    path: Path, drawn: int, size: int, method: Method, by: str | None, pool: Pool
) -> Iterator[str]:
    how = {
        "random": "drawn at random",
        "uncertain": "that the model is unsure of",
        "review": "whose coders are tied, or whose labels the model doubts",
    }
    yield f"Wrote {path}: {counted(drawn, 'document')} {how[method]}."
    if by:
        yield f"Each group of {by} gave equally many, as far as it had them."
    if drawn < size:
        yield "There were no more to take."
    if waiting := pool.in_rounds - pool.labelled:
        yield f"Earlier rounds still have {counted(len(waiting), 'blank row')}."


def _who_codes(pages: Sequence[Path], shares: Sequence[list[str]], overlap: int) -> Iterator[str]:
    if len(pages) == 1:
        yield f"To code them, open {pages[0]} in a browser. Put the sheet that it saves beside it."
    else:
        yield (
            f"Give each coder a page to open in a browser. {overlap:,} of the documents are on "
            f"every page. Put the sheets that they save into {pages[0].parent}."
        )
        for page, own in zip(pages, shares, strict=True):
            yield f"  {page}: {counted(len(own), 'document')}"
    if (largest := max(page.stat().st_size for page in pages)) > _LARGE_FOR_MAIL:
        yield f"A page of {largest // 10**6:,} MB may be too large to mail."


def _how_to_fill_in(method: Method, pool: Pool) -> Iterator[str]:
    for target in (each.target for each in pool.labels):
        how = "one" if target.type.is_exclusive else "none, or as a|b with any"
        choice = f" with {how} of: {names}" if (names := listed(target.classes, 12)) else ""
        yield f"Or fill in the sheet's column {target.name}{choice}."
    if method == "review":
        yield "What you enter replaces the label that was given; a blank keeps it."
    yield "Then run the study."

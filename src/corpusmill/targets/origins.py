"""How each label's document came to be labelled, which decides what the label may be used for."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from corpusmill.config.sections import LabelOrigin
from corpusmill.corpus.records import MatchedSheet, Records
from corpusmill.corpus.rounds import (
    MOST_TO_LABEL,
    OFFERED,
    PROBABILITY,
    SAMPLING,
    looks_like_label_next,
)
from corpusmill.errors import listed
from corpusmill.io.sheets import fold
from corpusmill.targets.label_lists import split_marked

_ORIGINS: dict[str, LabelOrigin] = {name: name for name in get_args(LabelOrigin)}
# Past these shares of blank rows, and of documents that it could not reach, a draw is in doubt.
_MOST_BLANK, _MOST_UNREACHED = 0.05, 0.01


@dataclass(frozen=True)
class Draw:
    """One random sample of the documents that had no label at the time."""

    # How many documents each of its labelled ones stands for.
    weights: dict[str, float]
    # The labelled documents that it could not have drawn, since they were taken already.
    earlier: list[str]
    # Whether its design is known, and is that of the corpus as it is now.
    is_sure: bool


@dataclass(frozen=True)
class Outdated:
    """The documents that were coded before the codebook had all of its classes."""

    ids: list[str]
    classes: list[str]
    # One of the sheets that say so.
    sheet: str


@dataclass(frozen=True)
class Origins:
    """Of one target's labels. Those in none of its fields were chosen."""

    unknown: list[str]
    draws: list[Draw]
    # The documents that were drawn at random and left blank, by the sheet.
    blank: dict[str, list[str]]
    # How many were given again in a round of review.
    n_reviewed: int
    # These count as chosen, since they cannot stand for a class that they could not be given.
    outdated: Outdated | None = None

    def by_document(self) -> dict[str, LabelOrigin]:
        drawn = {id: _ORIGINS["random"] for draw in self.draws for id in draw.weights}
        return dict.fromkeys(self.unknown, _ORIGINS["unknown"]) | drawn


class _Row(NamedTuple):
    id: str
    # What its sheet says of it, as against labels.sampling.
    stated: LabelOrigin | None
    probability: float | None
    is_filled: bool


def read_origins(
    target: str,
    labelled: Mapping[str, Collection[str]],
    records: Records,
    n_documents: int,
    classes: Sequence[str] = (),
) -> Origins:
    """`labelled` has the labelled documents of every target. `classes` are the config's."""
    outdated, default = _outdated(target, classes, records), records.settings.sampling
    own = set(labelled[target]).difference(outdated.ids if outdated else ())
    sheets = records.of_target(target).without("review").having(target)
    rows = [list(_rows(each, target, labelled, records)) for each in sheets]
    stated = {row.id for each in rows for row in each if row.stated in ("chosen", "random")}
    # What labels.sampling calls random is one sample, over however many sheets.
    unstated = {
        row.id: row.probability
        for each in rows
        for row in each
        if row.id in own and row.is_filled and row.id not in stated
    }
    is_unknown = {row.id for each in rows for row in each if row.stated == "unknown"}
    drawn: list[tuple[int, dict[str, float | None]]] = []
    if default == "random":
        drawn.append((0, {id: p for id, p in unstated.items() if id not in is_unknown}))
    seen: set[str] = set()
    blank = {}
    for place, (sheet, each) in enumerate(zip(sheets, rows, strict=True)):
        new = {r.id: r.probability for r in each if r.stated == "random" and r.id not in seen}
        seen |= new.keys()
        if missed := [id for id in new if id not in labelled[target]]:
            blank[_place_of(missed, sheet, records)] = missed
        if drawn and _are_parts(drawn[-1][1], new, n_documents):
            drawn[-1][1].update(new)
        elif new:
            drawn.append((place, new))
    draws = [
        _draw(sample, list(_taken(records, sheets[place], target, own)), own, n_documents)
        for place, sample in drawn
        if any(id in own for id in sample)
    ]
    unknown = [id for id in unstated if default == "unknown" or id in is_unknown]
    reviewed = records.without("documents", "labels", "round").by_document(
        target, lambda cells: [True if cell else None for cell in cells.values]
    )
    return Origins(sorted(unknown), draws, blank, len(reviewed), outdated)


def _outdated(target: str, classes: Sequence[str], records: Records) -> Outdated | None:
    ids, lacking, path = set[str](), set[str](), ""
    for each in records.without("review").having(target + OFFERED):
        offers = each.sheet.column(target + OFFERED)
        lacks = {
            offer: [name for name in classes if fold(name) not in map(fold, split_marked(offer))]
            for offer in set(filter(None, offers))
        }
        for id, cell, offer in zip(each.documents, each.sheet.column(target), offers, strict=True):
            if id and cell and lacks.get(offer):
                ids.add(id)
                lacking.update(lacks[offer])
                path = path or str(each.sheet.path)
    return Outdated(sorted(ids), sorted(lacking), path) if ids else None


def _place_of(ids: Sequence[str], matched: MatchedSheet, records: Records) -> str:
    """The sheet, with the coders that these documents were dealt to."""
    title, wanted = records.settings.coder_title, set(ids)
    cells = matched.sheet.column(title) if matched.sheet.has(title) else []
    coders = sorted(
        {cell for id, cell in zip(matched.documents, cells, strict=False) if id in wanted} - {""}
    )
    return str(matched.sheet.path) + f", dealt to {listed(coders, 5)}" * bool(coders)


def _rows(
    matched: MatchedSheet, target: str, labelled: Mapping[str, Collection[str]], records: Records
) -> Iterator[_Row]:
    sheet = matched.sheet
    stated = _stated(matched, target, records)
    is_random = [(each or records.settings.sampling) == "random" for each in stated]
    probabilities = _probabilities(matched, is_random, records)
    cells = [sheet.column(name) for name in labelled if sheet.has(name)]
    for row, (id, cell) in enumerate(zip(matched.documents, sheet.column(target), strict=True)):
        if id is None or not (cell or stated[row]):
            continue
        # A chosen row that is blank here speaks for a label that was typed into another sheet,
        # but not for one that the document had before it was chosen for another target.
        if stated[row] == "chosen" and not cell:
            is_done = all(id in each for each in labelled.values())
            if not is_done or any(each[row] for each in cells):
                continue
        yield _Row(id, stated[row], probabilities[row], bool(cell))


def _stated(matched: MatchedSheet, target: str, records: Records) -> list[LabelOrigin | None]:
    size = len(matched.documents)
    first, *others = records.of_target(target).having(target)
    # label_next.csv is short, and comes after other labels.
    may_follow = matched is not first or (others and size <= MOST_TO_LABEL)
    if may_follow and looks_like_label_next(matched.sheet, target):
        return ["chosen"] * size
    if not matched.sheet.has(SAMPLING):
        return [None] * size
    cells = records.cells_in(matched, SAMPLING)
    origins = {cell: _ORIGINS.get(fold(cell)) for cell in dict.fromkeys(cells.values)}
    # Outside rounds/, a column with none of the words is the user's own, of another meaning.
    if matched.role == "round" or any(origins.values()):
        for cell in (cell for cell, origin in origins.items() if cell and not origin):
            raise cells.mistake(cell, "but it says how the row was drawn.\nWrite random or chosen.")
    return [origins[cell] for cell in cells.values]


def _probabilities(
    matched: MatchedSheet, is_random: Sequence[bool], records: Records
) -> Sequence[float | None]:
    if not (matched.sheet.has(PROBABILITY) and any(is_random)):
        return [None] * len(is_random)
    cells = records.cells_in(matched, PROBABILITY)
    numbers = cells.numbers()
    for cell, number, counts in zip(cells.values, numbers, is_random, strict=True):
        if counts and number is not None and not 0 < number <= 1:
            raise cells.mistake(
                cell,
                "but it is the chance that the row had of being drawn.\n"
                "Write a number above 0 and up to 1, or rename the column.",
            )
    return numbers


def _are_parts(
    first: Mapping[str, float | None], second: Mapping[str, float | None], n_documents: int
) -> bool:
    """Whether two sheets are of one draw, as when it is dealt out to coders."""
    chances = [*first.values(), *second.values()]
    return all(chances) and sum(1 / (p or 1) for p in chances) <= 1.001 * n_documents


def _taken(
    records: Records, before: MatchedSheet, target: str, labelled: Collection[str]
) -> Iterator[str]:
    """The documents that may have been taken when a sheet was drawn, the surest first."""
    for each in records.matched:
        if each is before:
            break
        if each.role == "round":
            yield from filter(None, each.documents)
    for each in records.of_target(target).without("round", "review").having(target):
        both = zip(each.documents, each.sheet.column(target), strict=True)
        yield from (id for id, cell in both if id and cell and id in labelled)


def _draw(
    drawn: Mapping[str, float | None], taken: list[str], labelled: Collection[str], n_documents: int
) -> Draw:
    """The probabilities tell how many documents it was drawn from, and so how many it was not."""
    are_given = [p is not None for p in drawn.values()]
    chances = {
        id: p if p and all(are_given) else len(drawn) / n_documents for id, p in drawn.items()
    }
    outside = max(0, round(n_documents - sum(1 / p for p in chances.values())))
    earlier = [id for id in dict.fromkeys(taken) if id not in drawn][:outside]
    # A blank row's weight goes to the others that had the same chance.
    sizes, filled = (
        Counter(chances.values()),
        Counter(chances[id] for id in drawn if id in labelled),
    )
    weights = {id: sizes[p] / filled[p] / p for id, p in sorted(chances.items()) if id in labelled}
    is_sure = (
        len(set(are_given)) == 1
        and len(weights) >= (1 - _MOST_BLANK) * len(drawn)
        and outside - len(earlier) <= _MOST_UNREACHED * n_documents
    )
    return Draw(weights, sorted(id for id in earlier if id in labelled), is_sure)

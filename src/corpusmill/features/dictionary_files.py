"""Reads word lists: LIWC's .dic format, tables with categories or weights, and plain lists."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from corpusmill.corpus.numerals import read_number
from corpusmill.errors import UserError
from corpusmill.features.lexicon import MISPLACED_STAR
from corpusmill.io.decoding import decode
from corpusmill.io.sheet_files import is_table
from corpusmill.io.sheets import fold, read_sheet, tidy

# Each entry's weight in each of its categories. A word counts for one entry of a lexicon at most.
Lexicon = dict[str, dict[str, float]]
# Where it stands, its term, its category and its weight.
_Row = tuple[str, str, str, str]
_TITLES = (
    ("term", "word", "token", "phrase", "pattern", "dicterm"),
    ("category", "label", "class", "emotion", "sentiment"),
    ("weight", "score", "value"),
)
_CONTEXT = re.compile(r"[(<]([^\W\d][\w' ]*)[)>]")
_CONDITION = re.compile(r"[(<][\d ]+[)>]\d+/?")


def read_dictionary(path: Path) -> list[Lexicon]:
    """LIWC's is one lexicon, as in that program. In any other, each category is matched apart."""
    if is_table(path) and (rows := _table(path)):
        return _by_category(rows)
    lines = _lines(path)
    if lines and lines[0][1].strip() == "%":
        return [_liwc(path, lines)]
    if rows := list(_without_header(path, lines)):
        _check_first_row(rows)
        return _by_category(rows)
    raise UserError(f"{path} has no words.\nWrite one on each line.")


def read_word_list(path: Path) -> list[str]:
    return [term for lexicon in read_dictionary(path) for term in lexicon]


def _lines(path: Path) -> list[tuple[str, str]]:
    """Each after its place, without blank lines and comments."""
    try:
        lines = decode(path.read_bytes()).text.splitlines()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.\nCheck the path.") from None
    return [
        (f"{path}, line {number}", line)
        for number, line in enumerate(lines, 1)
        if line.strip() and not re.match(r"[#;]+(\s|$|[-=]{3})", line)
    ]


def _table(path: Path) -> list[_Row]:
    """Nothing if it is a text file without a header."""
    is_text = path.suffix.lower() in (".csv", ".tsv", ".tab")
    if is_text and {
        fold(cell) for _, line in _lines(path)[:30] for cell in re.split(r'[,;\t|"]', line)
    }.isdisjoint(_TITLES[0]):
        return []
    sheet = read_sheet(path, [title for own in _TITLES for title in own])
    term, category, weight = (next(filter(sheet.has, own), None) for own in _TITLES)
    if term is None:
        raise UserError(f'{path} has no column "term".\nGive the column of words that title.')
    places, blank = list(map(sheet.place, range(sheet.n_rows))), [""] * sheet.n_rows
    terms, others = sheet.column(term), [x for x in sheet.header if x and fold(x) != term]
    if others and not (category or weight):  # a column for each category, with marks or weights
        return [
            (place, own, name, "1" if fold(cell) == "x" else cell)
            for name in others
            for place, own, cell in zip(places, terms, sheet.column(name), strict=True)
            if cell and cell != "0"
        ]
    categories = sheet.column(category) if category else [path.stem] * len(terms)
    return list(
        zip(places, terms, categories, sheet.column(weight) if weight else blank, strict=True)
    )


def _without_header(path: Path, lines: list[tuple[str, str]]) -> Iterator[_Row]:
    """A term on each line, perhaps with a category or a weight after a tab; or terms in a row."""
    is_csv = path.suffix.lower() == ".csv" and len(lines) > 1
    mark = ";" if all(";" in line for _, line in lines) else ","
    has_columns = is_csv and (mark == ";" or len({x.count(",") for _, x in lines}) == 1)
    for place, line in lines:
        if "\t" not in line.strip() and not has_columns:
            yield from (
                (place, term, path.stem, "") for term in re.split(r"(?<=[\w*]), ?(?=\D)", line)
            )
            continue
        cells = [each.strip(' "') for each in re.split("\t" if "\t" in line else mark, line)]
        term, second, third = [*cells, "", ""][:3]
        is_weight = not second or _number(second) is not None
        yield (place, term, path.stem, second) if is_weight else (place, term, second, third)


def _check_first_row(rows: list[_Row]) -> None:
    """Titles in another language would pass for a word with a category of its own."""
    (place, term, category, weight), *rest = rows
    others = [fold(row[2]) for row in rest]
    is_alone = fold(category) not in others and len(set(others)) < len(others)
    if is_alone or (weight and _number(weight) is None):
        raise UserError(
            f'{place}: "{term}" and "{category}" look like the titles of columns.\n'
            "Give the columns the titles term, category and weight, in a .csv or .xlsx file."
        )


def _number(cell: str) -> float | None:
    return (
        value if (value := read_number(cell, "point")) is not None else read_number(cell, "comma")
    )


def _by_category(rows: list[_Row]) -> list[Lexicon]:
    lexicons: dict[str, Lexicon] = defaultdict(dict)
    names: dict[str, str] = {}
    for place, term, category, cell in (row for row in rows if row[1].strip()):
        if (weight := _number(cell) if cell else 1.0) is None:
            raise UserError(f'{place}: the weight "{cell}" is not a number.\nCorrect it.')
        if not category:
            raise UserError(f'{place}: "{term}" has no category.\nFill it in.')
        name = names.setdefault(fold(category), tidy(category))
        lexicons[name][_checked(place, term)] = {name: weight}
    return list(lexicons.values())


def _checked(place: str, term: str) -> str:
    if MISPLACED_STAR.search(term):
        raise UserError(
            f'{place}: "{term}" has a * that does not end a word.\n'
            "A star stands only for a word's ending. List the words in full."
        )
    return tidy(term)


def _liwc(path: Path, lines: list[tuple[str, str]]) -> Lexicon:
    ends = [number for number, (_, line) in enumerate(lines) if line.strip() == "%"]
    if len(ends) < 2:
        raise UserError(f"{path} has no second line with only a %.\nPut one after the categories.")
    names = {}
    for place, line in lines[1 : ends[1]]:
        if not (found := re.match(r"\s*0*(\d+)\s+([^(\t]+)", line)):
            raise UserError(f"{place} is no category.\nWrite its number and then its name.")
        names[found[1]] = tidy(found[2])
    lexicon: Lexicon = {"": dict.fromkeys(names.values(), 0)}  # so that none is lost, or reordered
    for place, line in lines[ends[1] + 1 :]:
        # An entry that depends on the categories of the words around it gets its other reading.
        if not (found := re.fullmatch(r"(.+?)((?:[\s,]+\d+)+)", _CONDITION.sub("", line).strip())):
            raise UserError(f"{place} has no category.\nPut its number after the word.")
        own = lexicon.setdefault(_checked(place, _CONTEXT.sub(r"\1", found[1])), {})
        for number in (str(int(each)) for each in re.findall(r"\d+", found[2])):
            if number not in names:
                raise UserError(
                    f"{place}: there is no category {number}.\nAdd it between the % lines."
                )
            own[names[number]] = 1
    return lexicon

"""Random tables, in every dialect that is read, come back the same or are refused with a cause."""

import bz2
import csv
import gzip
import io
import json
import lzma
import random
import re
from functools import partial

import pandas as pd
import pyreadstat
import pytest

from benchmarks.office_files import zipped
from corpusmill.errors import UserError
from corpusmill.io.formulas import restore
from corpusmill.io.sheets import read_sheet

PIECES = [
    *("word", "très bien", "猫", "NA", "007", "1,5", "id", "", " ", "x", "27", "---", "```", "{a}"),
    *(",", ";", "\t", "|", '"', '""', "'", "\\", "\n", "\r\n", "\n\n", "#"),
]
PACKINGS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}
CAUSES = r"row \d+(: a quotation mark| has \d+ cells)"


def invent(chance, barred=""):
    names = ["id", *chance.sample(["text", "label", "year", "note"], chance.randint(1, 4))]
    chance.shuffle(names)
    pieces = [each for each in chance.sample(PIECES, 9) if not set(each) & set(barred)] or ["x"]

    def cell():
        text = "".join(chance.choices(pieces, k=chance.randint(0, 4))).strip()
        # An apostrophe before a formula is the guard that our own sheets put there.
        return text if restore(text) == text else ""

    size = chance.choice([1, 2, 5, 40])
    return {x: [f"d{n}" if x == "id" else cell() for n in range(size)] for x in names}


def rows_of(table):
    return [list(table), *zip(*table.values(), strict=True)]


def by_csv(table, chance, separator, quoting):
    text, end = io.StringIO(newline=""), chance.choice(["\n", "\r\n"])
    text.write(chance.choice(["", "", f"My survey{end}{end}"]))
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=end).writerows(
        rows_of(table)
    )
    return text.getvalue()


def unquoted(table, chance, separator):
    return "".join(separator.join(row) + "\n" for row in rows_of(table))


def by_r(table, chance, separator, escape):
    def line(cells):
        return separator.join('"' + x.replace('"', escape) + '"' if x else "NA" for x in cells)

    header, *body = rows_of(table)
    first = f'""{separator}' * (escape == '""')
    return (
        "\n".join([first + line(header), *(line([str(n), *x]) for n, x in enumerate(body, 1))])
        + "\n"
    )


def by_pandas(table, chance, write, **options):
    return getattr(pd.DataFrame(table), write)(**options)


def wrapped(table, chance):
    return json.dumps({"meta": {"n": 1}, "data": pd.DataFrame(table).to_dict("records")}, indent=1)


TEXT_DIALECTS = {
    **{
        f"{separator!r}, quoting {quoting}": (
            ".csv",
            "",
            partial(by_csv, separator=separator, quoting=quoting),
        )
        for separator in ",;\t|"
        for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    },
    "unquoted tabs": (".tsv", "\t\n", partial(unquoted, separator="\t")),
    "unquoted bars": (".csv", "|\n", partial(unquoted, separator="|")),
    "write.csv": (".csv", "", partial(by_r, separator=",", escape='""')),
    "write.table": (".tsv", "\\", partial(by_r, separator="\t", escape='\\"')),
    "pandas": (".csv", "", partial(by_pandas, write="to_csv")),
    **{
        f"JSON {each}": (".json", "", partial(by_pandas, write="to_json", orient=each))
        for each in ("records", "columns", "index", "split", "table")
    },
    "JSON lines": (".jsonl", "", partial(by_pandas, write="to_json", orient="records", lines=True)),
    "JSON wrapped": (".json", "", wrapped),
    "JSON lists": (".json", "", lambda table, chance: json.dumps(table)),
}


def read_back(path, table):
    sheet = read_sheet(path, table)
    return {name: sheet.column(name) for name in table}


@pytest.mark.parametrize("dialect", TEXT_DIALECTS)
def test_a_random_text_table_comes_back_the_same_or_is_refused(tmp_path, dialect):
    (suffix, barred, write), refused = TEXT_DIALECTS[dialect], 0
    for seed in range(150):
        chance = random.Random(seed)
        table = invent(chance, barred)
        content = write(table, chance).encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))
        packing = chance.choice([*PACKINGS, ".zip"])
        path = tmp_path / f"a{suffix}{packing}"
        path.write_bytes(
            zipped({f"a{suffix}": content}) if packing == ".zip" else PACKINGS[packing](content)
        )
        try:
            found = read_back(path, table)
        except UserError as error:
            assert re.search(CAUSES, str(error)), (seed, table)
            refused += 1
            continue
        if found != table and dialect.startswith("unquoted"):
            # A cell in quotes is byte for byte what a spreadsheet writes for the text within them.
            inner = partial(re.sub, r'^"(.*)"$', lambda cell: cell[1].replace('""', '"').strip())
            table = {name: list(map(inner, cells)) for name, cells in table.items()}
        assert found == table, seed
    assert refused <= 8


WRITERS = {
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "ods": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "sav": pyreadstat.write_sav,
    "dta": lambda frame, path: frame.to_stata(path, write_index=False, version=118),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_random_binary_table_comes_back_the_same(tmp_path, suffix):
    for seed in range(5):
        # pandas writes white space into .ods as it is, and XML does not keep it.
        table = invent(random.Random(seed), "\r\n\t" if suffix == "ods" else "\r")
        WRITERS[suffix](pd.DataFrame(table, dtype=object), str(tmp_path / f"a.{suffix}"))
        assert read_back(tmp_path / f"a.{suffix}", table) == table, seed

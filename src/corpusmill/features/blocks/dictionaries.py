"""The `dictionaries` block: each category's weighted hits, per word of the document."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from corpusmill.arrays import divide
from corpusmill.config.features import Features
from corpusmill.config.section import Section
from corpusmill.features.block import Batch, Block, Context, Part, Parts
from corpusmill.features.dictionary_files import Lexicon, read_dictionary
from corpusmill.features.lexicon import TokenIndex, pieces_of
from corpusmill.features.terms import TermCounts, tally
from corpusmill.features.tokens import encode

DICTIONARIES = "dictionaries"
# Beside its table, for the report alone: counts of each category's hits, as "category\thit".
HITS = "dictionary_hits"


class Lexicons(Section):
    lexicons: list[Lexicon]


class DictionariesBlock(Block[Lexicons]):
    name, family = DICTIONARIES, "values"
    settings_type = Lexicons
    parts = {DICTIONARIES: Part("table", 0.1)}
    is_named = is_plain = True

    def is_auto(self, study: Context) -> bool:
        return bool(study.features.dictionaries)

    def paths(self, features: Features) -> list[Path]:
        return [Path(name).expanduser() for name in features.dictionaries]

    def settings(self, study: Context) -> Lexicons:
        lexicons, homes = [], dict[str, Path]()
        for path in dict.fromkeys(self.paths(study.features)):
            lexicons += (own := read_dictionary(path))
            for name in categories_of(own):
                if homes.setdefault(name, path) != path:
                    raise study.origin.mistake(
                        ("features", DICTIONARIES),
                        f'has the category "{name}" in both {homes[name]} and {path}.\n'
                        "Rename one. A plain list's category is its file's name.",
                    )
        return Lexicons(lexicons=lexicons)

    def extract(self, batch: Batch, settings: Lexicons) -> Parts:
        index, tokens, size = TokenIndex(batch.tokens), batch.tokens, len(batch.ids)
        words = np.diff(tokens.words.searchsorted(tokens.documents))
        table, rows, names = {}, [], []
        for lexicon in settings.lexicons:
            hits = index.find(list(map(pieces_of, lexicon)))
            spelled = (
                pa.array(index.names, pa.string()).take(index.ranks[hits.starts]).to_numpy(False)
            )
            for place in np.flatnonzero(hits.lengths > 1):
                spelled[place] = index.spell(hits.starts[place], hits.lengths[place])
            owners = index.documents[hits.starts]
            for name in categories_of([lexicon]):
                weights = np.array([each.get(name, 0) for each in lexicon.values()])[hits.entries]
                rates = divide(np.bincount(owners, weights, size), words, np.nan)
                table[name] = pa.array(rates, from_pandas=True)
                rows.append(owners[weights != 0])
                names.append(f"{name}\t" + spelled[weights != 0])
        vocabulary, codes = encode(pa.array(np.concatenate(names), pa.string()))
        counts = tally(np.concatenate(rows), codes, (size, len(vocabulary)))
        return {DICTIONARIES: table, HITS: TermCounts(vocabulary, counts, words)}

    def describe(self, features: Features) -> str:
        files = ", ".join(Path(name).name for name in features.dictionaries)
        return f"the rates per word of dictionaries' categories ({files})"


def categories_of(lexicons: list[Lexicon]) -> list[str]:
    return list(dict.fromkeys(name for own in lexicons for entry in own.values() for name in entry))

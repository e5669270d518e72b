"""The sheet of a round: a row for each document, with its text and a blank cell for each target."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.config.yaml_files import Origin
from corpusmill.corpus.document import text_of
from corpusmill.corpus.rounds import GIVEN, PREDICTED, PROBABILITY, SAMPLING
from corpusmill.corpus.shards import Entry
from corpusmill.errors import UserError
from corpusmill.features.extraction import BlockSettings, Extracted, Extraction, Parsing, extract
from corpusmill.features.feature_set import FeatureSet
from corpusmill.features.registry import BLOCKS
from corpusmill.io.files import partial_name
from corpusmill.io.sheets import fold
from corpusmill.io.tables import write_csv
from corpusmill.study_config.model import Config
from corpusmill.workflow.corpus import Corpus

# Excel's limit for a cell is 32,767 units of UTF-16, and `disarm` may add one.
_LONGEST_CELL = 32_765
_READ_AT_ONCE = 200


class Reader:
    """Reads a few of the corpus's documents, as a run would."""

    def __init__(self, corpus: Corpus, config: Config) -> None:
        self.corpus, self._parsing = corpus, Parsing(config.documents.keep, config.documents.drop)

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self.corpus.entries}

    def words(self, ids: Sequence[str]) -> FeatureSet:
        words = BLOCKS["words"]
        return self._extract(ids, [BlockSettings.of(words, words.settings_type())]).features

    def texts(self, ids: Sequence[str]) -> list[str]:
        """As far as a spreadsheet's cell holds them. An unreadable document has none."""
        found: dict[str, str] = {}
        for start in range(0, len(ids), _READ_AT_ONCE):
            shard = self._extract(ids[start : start + _READ_AT_ONCE], []).text
            texts = (_fitted(text_of(each)) for each in shard.contents.all())
            found |= dict(zip(shard.ids.to_pylist(), texts, strict=True))
        return [found.get(id, "") for id in ids]

    def _extract(self, ids: Sequence[str], blocks: list[BlockSettings]) -> Extracted:
        entries = [self.entries[id] for id in ids]
        return extract(entries, self.corpus.source.root, Extraction(self._parsing, blocks))


def check_titles(config: Config, origin: Origin) -> None:
    if not config.targets:
        raise origin.mistake(
            ("targets",),
            "is missing, so there is nothing to label.\n"
            "Add one with its classes, as in targets: {topic: {classes: [economy, health, "
            "other]}}.",
        )
    for name in (name for name in config.targets if fold(name) in (SAMPLING, PROBABILITY, "text")):
        raise origin.mistake(
            ("targets", name), "has the name of another column of a round's sheet.\nRename it."
        )


def round_sheet(
    ids: list[str],
    config: Config,
    reader: Reader,
    probabilities: Sequence[float] | None,
    predictions: pa.Table | None,
) -> pa.Table:
    """Without `probabilities` its rows are chosen. Only a review shows `predictions`."""
    blank, split = [""] * len(ids), config.split
    # A sheet names a combined document by one of its parts.
    columns = {"id": [reader.entries[id].items[0].id for id in ids]}
    for name in config.targets:
        columns[name] = blank
        if predictions:
            rows = predictions.take(pc.index_in(pa.array(ids), predictions["id"].combine_chunks()))
            for title, own in ((GIVEN, name), (PREDICTED, f"{name}_predicted")):
                columns[name + title] = rows[own].to_pylist()
    # What the study needs to know of a labelled document, and does not know of these.
    for name in filter(None, (split.group_column, split.fold_column, split.time_column)):
        known = reader.corpus.records.by_document(
            name, lambda cells: [each or None for each in cells.values]
        )
        columns |= {} if known.keys() >= set(ids) else {name: [known.get(id, "") for id in ids]}
    if config.labels.coder_column and not predictions:
        columns[config.labels.coder_column] = blank
    columns[SAMPLING] = ["random" if probabilities else "chosen"] * len(ids)
    columns[PROBABILITY] = [f"{each:.9g}" for each in probabilities] if probabilities else blank
    return pa.table(columns | {"text": reader.texts(ids)})


def write_new(path: Path, sheet: pa.Table) -> None:
    """The file appears whole, and never in place of another."""
    partial = partial_name(path)
    try:
        write_csv(partial, sheet)
        path.touch(exist_ok=False)
        partial.replace(path)
    except FileExistsError:
        raise UserError(f"{path} has just been written by another command.\nTry again.") from None
    finally:
        partial.unlink(missing_ok=True)


def _fitted(text: str) -> str:
    units = text[: _LONGEST_CELL + 1].encode("utf-16-le")
    if len(units) <= 2 * _LONGEST_CELL:
        return text
    return units[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore") + "…"

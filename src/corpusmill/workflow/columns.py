"""Reads the columns that estimates go by, and that the labels are checked in."""

from collections.abc import Collection
from dataclasses import dataclass, field

from corpusmill.analysis.estimates.formulas import columns_of
from corpusmill.analysis.estimates.tables import EstimateSettings
from corpusmill.config.yaml_files import Key, Origin
from corpusmill.corpus.columns import SheetColumn, read_column
from corpusmill.corpus.groupings import cross, group_by
from corpusmill.io.sheets import fold
from corpusmill.study_config.model import Config
from corpusmill.workflow.corpus import Corpus, check_column

MOST_GROUPS = 1000


@dataclass(frozen=True)
class ColumnsInUse:
    settings: EstimateSettings = field(default_factory=lambda: EstimateSettings({}, [], None))
    # Those that `estimate` names; and all in use that the whole corpus has.
    estimated: dict[str, SheetColumn] = field(default_factory=dict)
    compared: dict[str, SheetColumn] = field(default_factory=dict)


def read_columns_in_use(
    config: Config, origin: Origin, corpus: Corpus, labelled: Collection[str]
) -> ColumnsInUse:
    records, asked, split = corpus.records, config.estimate, config.split
    by = {entry: _crossed(entry, corpus, origin) for entry in asked.by}
    named: dict[str, Key] = {name: ("estimate", "by") for own in by.values() for name in own}
    for formula in asked.regress:
        try:
            named = dict.fromkeys(columns_of(formula), ("estimate", "regress")) | named
        except ValueError as error:
            raise origin.mistake(
                ("estimate", "regress"), f'has "{formula}", which {error}'
            ) from None
    named |= {asked.cluster: ("estimate", "cluster")} if asked.cluster else {}
    others = [*config.features.columns, *filter(None, [split.group_column, split.time_column])]
    if not (named or others):
        return ColumnsInUse()
    ids = corpus.entries.ids.to_pylist()
    unlabelled = [id for id in ids if id not in labelled]
    estimated = {}
    for name, key in named.items():
        _check_name(name, key, config, origin)
        check_column(records, name, key, origin)
        estimated[name] = column = read_column(name, records)
        if 2 * _filled(column, unlabelled) < _filled(column, labelled) or not column.values:
            raise origin.mistake(
                key,
                f"names {name}, which is blank for most of the unlabelled documents.\nEstimates "
                "are of the whole corpus, so give it for every document, in the documents' table "
                "or a sheet.",
            )
    for entry, names in by.items():
        first, *rest = (group_by(estimated[name], ids) for name in names)
        if (count := len(cross(first, *rest)[1] if rest else first.names)) > MOST_GROUPS:
            raise origin.mistake(
                ("estimate", "by"),
                f"has {entry}, which makes {count:,} groups; the limit is {MOST_GROUPS:,}.\n"
                "Name a column with fewer values.",
            )
    compared = {
        name: read_column(name, records, "category" if name == split.group_column else None)
        for name in others
        if unlabelled and name not in estimated
    }
    whole = {name: own for name, own in compared.items() if _filled(own, unlabelled) >= 0.95}
    settings = EstimateSettings(by, list(dict.fromkeys(asked.regress)), asked.cluster)
    return ColumnsInUse(settings, estimated, estimated | whole)


def _crossed(entry: str, corpus: Corpus, origin: Origin) -> list[str]:
    names = [entry] if corpus.records.having(entry) else list(map(str.strip, entry.split(":")))
    if len(names) > 2:
        raise origin.mistake(
            ("estimate", "by"), f"has {entry}, which crosses over two columns.\nLeave one out."
        )
    return names


def _check_name(name: str, key: Key, config: Config, origin: Origin) -> None:
    for target in config.label_columns:
        if fold(name) == fold(target):
            raise origin.mistake(
                key, f"names the target {name}, which is what is estimated.\nLeave it out."
            )
    if config.is_predicted_column(name):
        raise origin.mistake(
            key, f"names {name}, which predictions.csv has already.\nRename it in its table."
        )


def _filled(column: SheetColumn, ids: Collection[str]) -> float:
    return sum(id in column.values for id in ids) / len(ids) if ids else 1

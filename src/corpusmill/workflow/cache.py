"""Reads the files that a rule hands to its script."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from corpusmill.audit.results import Provenance
from corpusmill.corpus.columns import SheetCells
from corpusmill.evaluation.choice import Choice
from corpusmill.evaluation.gathering import Scored
from corpusmill.evaluation.scores import Evaluation
from corpusmill.features.feature_set import FeatureSet, join_parts
from corpusmill.features.readings import languages_of
from corpusmill.features.shard_text import ShardText
from corpusmill.io.bundle import read_bundle
from corpusmill.io.files import adapter, read_json
from corpusmill.models.fine_tuning.folds import FoldEncoder
from corpusmill.models.fits import Fit
from corpusmill.models.saved.model import Inputs, SavedModel
from corpusmill.models.tuning import PreparedFold, Tuned
from corpusmill.preprocessing.network import Network
from corpusmill.preprocessing.scaling import Preprocessing, Scaling, join_scalings
from corpusmill.preprocessing.selection import Selection
from corpusmill.preprocessing.split import Fold, Split
from corpusmill.preprocessing.strata import truth_of
from corpusmill.preprocessing.task import Task
from corpusmill.progress import track
from corpusmill.targets.labels import Labels
from corpusmill.workflow import stamps


def read_text(file: Path) -> ShardText:
    """A shard's text, mapped, so that only what is touched is read from the disk."""
    return read_bundle(file, ShardText, mapped=True)


def read_features(files: Sequence[Path], *, mapped: bool = False) -> FeatureSet:
    """Different blocks of the same documents."""
    return join_parts([read_bundle(file, FeatureSet, mapped=mapped) for file in files])


def read_shards(files: Sequence[Path]) -> Iterator[FeatureSet]:
    """Each shard's features in turn. A shard's blocks are the files that lie in one folder."""
    shards = [list(own) for _, own in groupby(files, lambda file: file.parent)]
    return map(read_features, track(shards, "shard"))


def read_inputs(stamp: Path, texts: Sequence[Path]) -> Inputs:
    """What a saved model asks of new documents, with the languages of those it learns from."""
    return replace(stamps.SAVING.read(stamp), languages=read_languages(texts))


def read_languages(texts: Sequence[Path]) -> list[str]:
    return languages_of(read_text(file).readings for file in texts)


def read_network(file: Path | None) -> Network | None:
    return read_bundle(file, Network) if file else None


def read_split(file: Path) -> Split:
    return read_bundle(file, Split)


def read_folds(split: Path, outer: str) -> list[Fold]:
    return read_split(split).outer[int(outer) - 1].folds


def read_preprocessing(files: Sequence[Path]) -> Preprocessing:
    return {part: own for file in files for part, own in stamps.SCALING.read(file).items()}


def read_scalings(files: Sequence[Path]) -> list[Scaling]:
    """The scaling of each inner fold and then the outer one, from a file for each block."""
    by_block = [read_bundle(file, list[Scaling]) for file in files]
    return list(map(join_scalings, zip(*by_block, strict=True)))


def read_task(task: Path, labels: Path, features: FeatureSet) -> Task:
    settings = stamps.TASK.read(task)
    truth = truth_of(read_json(labels, Labels), settings.target, features.ids)
    return Task(**vars(settings), features=features, truth=truth)


def read_prepared(
    split: Path, outer: str, scalings: Sequence[Path], selections: Path | None
) -> list[PreparedFold]:
    folds = read_folds(split, outer)
    selected = (
        read_bundle(selections, list[Selection]) if selections else [Selection()] * len(folds)
    )
    return list(map(PreparedFold, folds, read_scalings(scalings), selected))


def read_members(files: Sequence[Path]) -> list[Tuned]:
    return [member for file in files for member in read_bundle(file, list[Tuned])]


def read_encoders(files: Sequence[Path]) -> list[FoldEncoder]:
    return [each for file in files for each in read_bundle(file, list[FoldEncoder], mapped=True)]


def read_fits(files: Sequence[Path], models: Sequence[str]) -> dict[str, list[Fit]]:
    """Each model's fit in each outer fold."""
    return {
        model: [read_bundle(file, Fit, mapped=True) for file in files if file.stem == model]
        for model in models
    }


def read_evaluation(file: Path) -> Evaluation:
    return read_bundle(file, Evaluation)


def read_scored(files: Sequence[Path]) -> Iterator[Scored]:
    return (read_bundle(file, Scored) for file in track(files, "shard"))


def read_provenance(report_stamp: Path, watched: Sequence[Path]) -> Provenance:
    """Start-up's provenance, with the files that Python features turned out to read."""
    provenance = stamps.REPORT.read(report_stamp).provenance
    opened = (each for file in watched for each in read_json(file, dict[str, str]).items())
    found = {name: digest for name, digest in sorted(opened) if digest}
    return replace(provenance, inputs=provenance.inputs | found)


def rehearse_extraction() -> None:
    """Build the readers and writers that each shard's job needs. One takes some milliseconds."""
    for kind in (FeatureSet, ShardText, SheetCells, stamps.PARSING.stored, stamps.BLOCK.stored):
        adapter(kind)


def rehearse_fitting() -> None:
    """Likewise for the many small jobs of each target."""
    kinds = (Labels, Split, list[Scaling], list[Selection], list[Tuned], Fit, Choice, SavedModel)
    for kind in (*kinds, stamps.TASK.stored, stamps.SCALING.stored):
        adapter(kind)

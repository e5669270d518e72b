"""Cut the labelled documents into outer folds for testing and inner folds for tuning."""

from pathlib import Path

from corpusmill.features.fingerprints import Fingerprints
from corpusmill.io.bundle import read_bundle, write_bundle
from corpusmill.io.files import read_json
from corpusmill.io.tables import write_parquet
from corpusmill.preprocessing.duplicates import find_copies
from corpusmill.preprocessing.split import split_documents
from corpusmill.targets.labels import Labels
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    labelled: Path, fingerprints: Path, labels: Path, settings: Path, split: Path, table: Path
) -> None:
    ids, (config, seed) = cache.read_features([labelled]).ids, stamps.SPLIT.read(settings)
    copies = find_copies(read_bundle(fingerprints, Fingerprints))
    folds = split_documents(ids, read_json(labels, Labels), copies, config, seed)
    write_bundle(split, folds)
    write_parquet(table, folds.table())


if __name__ == "__main__":
    run_step(main)

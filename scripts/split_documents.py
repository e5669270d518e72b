"""Cut the labelled documents into outer folds for testing and inner folds for tuning."""

from pathlib import Path

from corpusmill.bundle import read_bundle, write_bundle
from corpusmill.features.fingerprints import Fingerprints
from corpusmill.files import read_json
from corpusmill.prepare.duplicates import find_copies
from corpusmill.prepare.split import split_documents
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.tables import write_parquet
from corpusmill.targets.labels import Labels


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

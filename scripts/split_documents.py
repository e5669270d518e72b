"""Cut the labelled documents into outer folds for testing and inner folds for tuning."""

from corpusmill import paths
from corpusmill.bundle import write_bundle
from corpusmill.prepare.duplicates import find_copies
from corpusmill.prepare.split import split_documents
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.tables import write_parquet


def main() -> None:
    settings, seed = stamps.SPLIT.read()
    corpus = cache.read_aggregate()
    copies = find_copies(corpus.fingerprints)
    split = split_documents(corpus.features.ids, cache.read_labels(), copies, settings, seed)
    write_bundle(paths.FOLDS, split)
    write_parquet(paths.SPLIT, split.table())


if __name__ == "__main__":
    run_step(main)

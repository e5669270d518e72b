"""Find the corpus's commonest terms and collocations, and map a sample of it."""

from pathlib import Path

from corpusmill.analysis.exploration import explore, training_classes
from corpusmill.io.bundle import write_bundle
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.script import run_step


def main(
    task: Path | None,
    labels: Path,
    features: list[Path],
    split: Path | None,
    texts: list[Path],
    settings: Path,
    exploration: Path,
) -> None:
    config, languages = stamps.EXPLORATION.read(settings), cache.read_languages(texts)
    if task and split:
        training, classes = training_classes(
            cache.read_task(task, labels, cache.read_features(features)), cache.read_split(split)
        )
        write_bundle(exploration, explore([training], classes, config, languages))
    else:
        write_bundle(exploration, explore(cache.read_shards(features), {}, config, languages))


if __name__ == "__main__":
    run_step(main)

"""Find the corpus's commonest terms and collocations, and map a sample of it."""

from corpusmill import paths
from corpusmill.bundle import write_bundle
from corpusmill.evaluate.exploration import explore, training_classes
from corpusmill.script import run_step
from corpusmill.study import cache, stamps


def main() -> None:
    settings = stamps.EXPLORATION.read()
    if targets := stamps.PREDICTION.read():
        features, classes = training_classes(cache.read_task(targets[0]), cache.read_split())
        exploration = explore([features], classes, settings)
    else:
        exploration = explore(
            (cache.read_shard(each).features for each in settings.shards), {}, settings
        )
    write_bundle(paths.EXPLORATION, exploration)


if __name__ == "__main__":
    run_step(main)

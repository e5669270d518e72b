"""Give the saved model the probabilities of the corpus, where the labels' mix is another."""

from pathlib import Path

from corpusmill.io.bundle import read_bundle
from corpusmill.io.files import update_file
from corpusmill.models.saved.file import read_model, write_model
from corpusmill.sampling.weighting import Weighting
from corpusmill.workflow.script import run_step


def main(refitted: Path, weighting: Path, saved: Path) -> None:
    if recalibration := read_bundle(weighting, Weighting).recalibration:
        write_model(saved, read_model(refitted).recalibrated(recalibration))
    else:
        update_file(saved, refitted.read_bytes())


if __name__ == "__main__":
    run_step(main)

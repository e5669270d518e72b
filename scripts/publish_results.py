"""Put all the results that the steps have made in results/, in place of the earlier ones."""

import os
from pathlib import Path

from corpusmill.files import write_json
from corpusmill.script import run_step
from corpusmill.study import cache
from corpusmill.study.freshness import note_outputs
from corpusmill.study.publishing import publish


def main(
    study: Path,
    results: list[Path],
    exports: Path,
    watched: list[Path],
    settings: Path,
    receipt: Path,
) -> None:
    os.chdir(study)
    note_outputs()
    digests = publish(results, exports, cache.read_provenance(settings, watched))
    write_json(receipt, digests, dict[str, str])


if __name__ == "__main__":
    run_step(main)

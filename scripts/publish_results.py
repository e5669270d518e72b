"""Put all the results that the steps have made in results/, in place of the earlier ones."""

from pathlib import Path

from corpusmill.io.files import write_json
from corpusmill.workflow import cache
from corpusmill.workflow.freshness import note_outputs
from corpusmill.workflow.publishing import publish
from corpusmill.workflow.script import run_step
from corpusmill.workflow.startup import settle_cache


def main(
    results: list[Path],
    exports: Path,
    watched: list[Path],
    settings: Path,
    receipt: Path,
) -> None:
    settle_cache()  # in a module, no hook has
    note_outputs()
    digests = publish(results, exports, cache.read_provenance(settings, watched))
    write_json(receipt, digests, dict[str, str])


if __name__ == "__main__":
    run_step(main)

"""Put all the results that the steps have made in results/, in place of the earlier ones."""

from corpusmill import paths
from corpusmill.files import write_json
from corpusmill.script import run_step
from corpusmill.study import cache
from corpusmill.study.freshness import note_outputs
from corpusmill.study.publishing import publish


def main() -> None:
    note_outputs()
    digests = publish(cache.read_plan().results(), cache.read_provenance())
    write_json(paths.RECEIPT, digests, dict[str, str])


if __name__ == "__main__":
    run_step(main)

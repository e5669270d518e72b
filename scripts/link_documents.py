"""Join all documents in one graph, and give each the features of its neighbours."""

from corpusmill import paths
from corpusmill.bundle import write_bundle
from corpusmill.prepare.network import edge_table, link_documents
from corpusmill.script import run_step
from corpusmill.study import cache, stamps
from corpusmill.study.inputs import check_unchanged
from corpusmill.tables import write_parquet


def main() -> None:
    settings = stamps.LINKING.read()
    network, known, unknown = link_documents(list(map(cache.read_shard, settings.shards)), settings)
    check_unchanged(stamps.LINKING.files())
    write_bundle(paths.NETWORK, network)
    write_bundle(paths.extracted(paths.LINKED_KNOWN), known)
    write_bundle(paths.extracted(paths.LINKED_UNKNOWN), unknown)
    write_parquet(paths.EDGES, edge_table(network.around.graph))


if __name__ == "__main__":
    run_step(main)

rule extract_features:
    """Read one shard of documents, and take every raw feature from them."""
    input:
        listing=paths.listing("{shard}"),
        settings=stamps.EXTRACTION.path(),
    output:
        paths.extracted("{shard}"),
    log:
        "results/logs/extract_features/{shard}.log",
    shell:
        "{SCRIPTS}/extract_features.py --shard {wildcards.shard} &> {log:q}"


rule aggregate_features:
    """Join the labelled shards, with rows and terms in sorted order."""
    input:
        features=[paths.extracted(shard) for shard in plan.labelled],
        cells=[paths.cells(shard) for shard in plan.labelled],
        settings=stamps.AGGREGATION.path(),
    output:
        paths.AGGREGATE,
    log:
        "results/logs/aggregate_features.log",
    shell:
        "{SCRIPTS}/aggregate_features.py &> {log:q}"


rule tabulate_features:
    """Write the status of every file, and the unscaled features of every document."""
    input:
        features=[paths.extracted(shard) for shard in plan.shards],
        cells=[paths.cells(shard) for shard in plan.shards],
        settings=stamps.TABULATION.path(),
    output:
        documents=paths.DOCUMENTS,
        features=paths.FEATURES,
    log:
        "results/logs/tabulate_features.log",
    shell:
        "{SCRIPTS}/tabulate_features.py &> {log:q}"

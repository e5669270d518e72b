rule extract_features:
    """Read one shard of documents, and take every raw feature from them."""
    input:
        listing=paths.listing("{shard}"),
        settings=stamps.EXTRACTION.path(),
    output:
        features=paths.extracted("{shard}"),
        watched=paths.watched("{shard}"),
    log:
        "results/logs/extract_features/{shard}.log",
    wildcard_constraints:
        shard=r"(?:un)?labelled-\d+",
    priority: plan.shard_priority
    resources:
        mem_mb=plan.memory("shard"),
        runtime=plan.minutes("shard"),
    shell:
        "{SCRIPTS}/extract_features.py --shard {wildcards.shard} &> {log:q}"


rule link_documents:
    """Join all documents in one graph, and give each the features of its neighbours."""
    input:
        shards=plan.shard_files(plan.shards),
        settings=stamps.LINKING.path(),
    output:
        network=paths.NETWORK,
        known=paths.extracted(paths.LINKED_KNOWN),
        unknown=paths.extracted(paths.LINKED_UNKNOWN),
        edges=paths.EDGES,
    log:
        "results/logs/link_documents.log",
    resources:
        mem_mb=plan.memory("corpus"),
        runtime=plan.minutes("corpus"),
    shell:
        "{SCRIPTS}/link_documents.py &> {log:q}"


rule aggregate_features:
    """Join the labelled shards, with rows and terms in sorted order."""
    input:
        shards=plan.shard_files(plan.labelled),
        settings=stamps.AGGREGATION.path(),
    output:
        paths.AGGREGATE,
    log:
        "results/logs/aggregate_features.log",
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    shell:
        "{SCRIPTS}/aggregate_features.py &> {log:q}"


rule tabulate_features:
    """Write the status of every file, and the unscaled features of every document."""
    input:
        shards=plan.shard_files(plan.shards),
        settings=stamps.TABULATION.path(),
    output:
        documents=paths.DOCUMENTS,
        features=paths.FEATURES,
    log:
        "results/logs/tabulate_features.log",
    resources:
        mem_mb=plan.memory("rows"),
        runtime=plan.minutes("rows"),
    shell:
        "{SCRIPTS}/tabulate_features.py &> {log:q}"

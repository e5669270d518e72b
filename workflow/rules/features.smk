rule link_documents:
    """Join all documents in one graph."""
    input:
        texts=plan.texts(plan.shards),
        settings=stamps.LINKING.path(),
    output:
        network=paths.NETWORK,
        edges=paths.EDGES,
    log:
        "results/logs/link_documents.log",
    priority: AWAITED
    resources:
        mem_mb=plan.memory("corpus"),
        runtime=plan.minutes("corpus"),
    params:
        command=step("link_documents"),
    shell:
        "{params.command} &> {log:q}"


rule average_neighbours:
    """Give each document the features of its neighbours."""
    input:
        network=paths.NETWORK,
        shards=plan.extracted_files(plan.shards, plan.among_extracted(LENT)),
        settings=stamps.AVERAGING.path(),
    output:
        features=paths.NEIGHBOURS,
        lent=paths.LENT,
    log:
        "results/logs/average_neighbours.log",
    priority: AWAITED
    resources:
        mem_mb=plan.memory("corpus"),
        runtime=plan.minutes("corpus"),
    params:
        command=step("average_neighbours"),
    shell:
        "{params.command} &> {log:q}"


rule list_labelled:
    """List the documents that models learn from, in sorted order."""
    input:
        texts=plan.texts(plan.labelled),
        network=plan.network(),
    output:
        labelled=paths.LABELLED,
        fingerprints=paths.FINGERPRINTS,
    log:
        "results/logs/list_labelled.log",
    priority: AWAITED
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("list_labelled"),
    shell:
        "{params.command} &> {log:q}"


rule aggregate_features:
    """Join one block of the labelled shards, with rows and terms in sorted order."""
    input:
        labelled=paths.LABELLED,
        shards=lambda wildcards: plan.labelled_parts(wildcards.block),
        settings=stamps.AGGREGATION.path("{block}"),
    output:
        features=paths.aggregated("{block}"),
    log:
        "results/logs/aggregate_features/{block}.log",
    priority: AWAITED
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("aggregate_features"),
    shell:
        "{params.command} &> {log:q}"


rule tabulate_features:
    """Write the status of every file, and the unscaled features of every document."""
    input:
        texts=plan.texts(plan.shards),
        shards=plan.extracted_files(plan.shards, plan.tabulated),
        settings=stamps.TABULATION.path(),
    output:
        documents=paths.DOCUMENTS,
        features=paths.FEATURES,
    log:
        "results/logs/tabulate_features.log",
    priority: IN_SPARE_TIME
    resources:
        mem_mb=plan.memory("rows"),
        runtime=plan.minutes("rows"),
    params:
        command=step("tabulate_features"),
    shell:
        "{params.command} &> {log:q}"

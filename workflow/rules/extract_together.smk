# A shard whose text and quick blocks are all to be made gets one job, so that it is parsed once.
rule extract_features:
    """Parse one shard of documents, and take their text and every quick block."""
    input:
        listing=paths.listing("{shard}"),
        parsing=stamps.PARSING.path(),
        cells=paths.cells("{shard}"),
        settings=[stamps.BLOCK.path(block) for block in plan.quick],
    output:
        text=paths.text("{shard}"),
        text_watched=paths.watched(paths.text("{shard}")),
        features=plan.extracted_files(["{shard}"], plan.quick),
        watched=plan.watched_files(["{shard}"], plan.quick),
    log:
        "results/logs/extract_features/{shard}.log",
    wildcard_constraints:
        shard=whole_shards,
    priority: shard_priority
    resources:
        mem_mb=doubling(Block.megabytes),
        runtime=doubling(Block.minutes),
    params:
        command=step("extract_features", documents=plan.documents),
    shell:
        "{params.command} &> {log:q}"


for name in ("text", *plan.quick):
    workflow.ruleorder("extract_features", f"extract_{name}")

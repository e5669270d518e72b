rule extract_text:
    """Parse one shard of documents, and keep their text."""
    input:
        listing=paths.listing("{shard}"),
        parsing=stamps.PARSING.path(),
    output:
        text=paths.text("{shard}"),
        text_watched=paths.watched(paths.text("{shard}")),
    log:
        "results/logs/extract_text/{shard}.log",
    priority: shard_priority
    resources:
        mem_mb=doubling(Block.megabytes),
        runtime=doubling(Block.minutes),
    params:
        command=step("extract_features", documents=plan.documents),
    shell:
        "{params.command} &> {log:q}"


for block in map(BLOCKS.get, plan.extracted):

    rule:
        name:
            f"extract_{block.name}"
        input:
            text=paths.text("{shard}"),
            settings=stamps.BLOCK.path(block.name),
            needed=plan.extracted_files(["{shard}"], list(block.needs)),
            listing=[paths.listing("{shard}")] * (block.reads == "tree"),
            parsing=[stamps.PARSING.path()] * (block.reads == "tree"),
            cells=[paths.cells("{shard}")] * (block.reads == "sheet"),
        output:
            features=paths.extracted("{shard}", block.name),
            watched=plan.watched_files(["{shard}"], [block.name]),
        log:
            f"results/logs/extract_{block.name}/{{shard}}.log",
        priority: shard_priority
        group:
            None if block.is_slow else "blocks"
        threads: block.threads
        resources:
            mem_mb=doubling(block.megabytes),
            runtime=doubling(block.minutes),
        params:
            command=step("extract_block", documents=plan.documents),
        shell:
            "{params.command} &> {log:q}"

rule write_report:
    """Check the study for flaws, and write the report with its figures and tables."""
    input:
        tables=plan.tables(),
        analyses=plan.analyses(),
        settings=stamps.REPORT.path(),
    output:
        report=paths.REPORT,
        summary=paths.SUMMARY,
        findings=paths.FINDINGS,
        methods=paths.METHODS,
        exports=paths.EXPORTS,
    log:
        "results/logs/write_report.log",
    resources:
        mem_mb=plan.memory("rows"),
        runtime=plan.minutes("rows"),
    shell:
        "{SCRIPTS}/write_report.py &> {log:q}"


rule explore_corpus:
    """Find the corpus's commonest terms and collocations, and map a sample of it."""
    input:
        data=[paths.FOLDS] if plan.targets else plan.shard_files(plan.shards),
        targets=stamps.PREDICTION.path(),
        settings=stamps.EXPLORATION.path(),
    output:
        paths.EXPLORATION,
    log:
        "results/logs/explore_corpus.log",
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    shell:
        "{SCRIPTS}/explore_corpus.py &> {log:q}"


rule explain_models:
    """Find what sets a target's classes apart, and what each block and further label adds."""
    input:
        paths.evaluation("{target}"),
    output:
        paths.explanation("{target}"),
    log:
        "results/logs/explain_models/{target}.log",
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    shell:
        "{SCRIPTS}/explain_models.py --target {wildcards.target:q} &> {log:q}"


rule estimate_shares:
    """Estimate each class's share of the whole corpus, corrected for the model's errors."""
    input:
        predictions=paths.PREDICTIONS,
        settings=stamps.OUTLOOK.path("{target}"),
    output:
        paths.prevalence("{target}"),
    log:
        "results/logs/estimate_shares/{target}.log",
    resources:
        mem_mb=plan.memory("rows"),
        runtime=plan.minutes("rows"),
    shell:
        "{SCRIPTS}/estimate_shares.py --target {wildcards.target:q} &> {log:q}"


rule suggest_labels:
    """List the labels most likely to be wrong, and the documents most worth labelling."""
    input:
        predictions=paths.PREDICTIONS,
        settings=stamps.OUTLOOK.path("{target}"),
    output:
        review=paths.review("{target}"),
        for_report=paths.suggestions("{target}"),
        label_next=paths.label_next("{target}"),
    log:
        "results/logs/suggest_labels/{target}.log",
    resources:
        mem_mb=plan.memory("rows"),
        runtime=plan.minutes("rows"),
    shell:
        "{SCRIPTS}/suggest_labels.py --target {wildcards.target:q} &> {log:q}"

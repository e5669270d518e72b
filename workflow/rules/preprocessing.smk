rule split_documents:
    """Cut the labelled documents into outer folds for testing and inner folds for tuning."""
    input:
        labelled=paths.LABELLED,
        fingerprints=paths.FINGERPRINTS,
        labels=paths.LABELS,
        settings=stamps.SPLIT.path(),
    output:
        split=paths.FOLDS,
        table=paths.SPLIT,
    log:
        "results/logs/split_documents.log",
    priority: AWAITED
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("split_documents"),
    shell:
        "{params.command} &> {log:q}"


rule scale_features:
    """Learn one block's vocabulary, weights or scales, for an outer fold and its inner folds."""
    input:
        features=lambda wildcards: plan.features([wildcards.block]),
        split=paths.FOLDS,
        settings=stamps.SCALING.path("{block}"),
    output:
        scalings=paths.scalings("{fold}", "{block}"),
    log:
        "results/logs/scale_features/{fold}/{block}.log",
    priority: AWAITED
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("scale_features"),
    shell:
        "{params.command} &> {log:q}"


rule tabulate_scaled:
    """Write the labelled documents' named features as the models see them."""
    input:
        features=plan.features(),
        split=paths.FOLDS,
        preprocessing=[stamps.SCALING.path(block) for block in plan.blocks],
    output:
        table=paths.SCALED,
    log:
        "results/logs/tabulate_scaled.log",
    priority: IN_SPARE_TIME
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("tabulate_scaled"),
    shell:
        "{params.command} &> {log:q}"


rule select_features:
    """Rank features for one target, on each fold's training rows."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features(),
        split=paths.FOLDS,
        scalings=plan.scalings("{fold}"),
    output:
        selections=paths.selections("{target}", "{fold}"),
    log:
        "results/logs/select_features/{target}/{fold}.log",
    priority: AWAITED
    threads: lambda wildcards: plan.selecting_workers(wildcards.target, workflow.resource_settings.cores)
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("select_features", has_workers=True),
    shell:
        "{params.command} &> {log:q}"


rule select_for_pairs:
    """Rank features again without each pair of inner folds, for the stack's members."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features(),
        split=paths.FOLDS,
        scalings=plan.scalings("{fold}"),
    output:
        selections=paths.pair_selections("{target}", "{fold}"),
    log:
        "results/logs/select_for_pairs/{target}/{fold}.log",
    priority: AWAITED
    threads: lambda wildcards: plan.selecting_workers(wildcards.target, workflow.resource_settings.cores)
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("select_for_pairs", has_workers=True),
    shell:
        "{params.command} &> {log:q}"

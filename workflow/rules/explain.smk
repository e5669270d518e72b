rule explain_models:
    """Find what each kind of evidence adds to a target's stack, and outline a tree."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features(),
        split=paths.FOLDS,
        scalings=plan.scalings("1"),
        selections=paths.selections("{target}", "1"),
        fits=lambda job: plan.fits(job.target, ["1"]),
        members=lambda job: plan.members(job.target, "1"),
        settings=stamps.EVALUATION.path("{target}"),
    output:
        explanation=paths.explanation("{target}"),
    log:
        "results/logs/explain_models/{target}.log",
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("explain_models"),
    shell:
        "{params.command} &> {log:q}"


rule find_top_features:
    """Find what sets a target's classes apart, whatever the model."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features(),
        split=paths.FOLDS,
        scalings=plan.scalings("1"),
        texts=plan.texts(plan.labelled),
        listings=list(map(paths.listing, plan.labelled)) * ("zones" in plan.blocks),
        parsing=stamps.PARSING.path(),
        code=stamps.ANALYSIS.path(),
    output:
        top=paths.top_features("{target}"),
    log:
        "results/logs/find_top_features/{target}.log",
    priority: IN_SPARE_TIME
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("find_top_features", documents=plan.documents),
    shell:
        "{params.command} &> {log:q}"


rule trace_learning_curve:
    """Score a plain model of one target on more and more of the training documents."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features(plan.plain),
        split=paths.FOLDS,
        scalings=plan.scalings("1", plan.plain),
        code=stamps.ANALYSIS.path(),
    output:
        curve=paths.learning_curve("{target}"),
    log:
        "results/logs/trace_learning_curve/{target}.log",
    priority: IN_SPARE_TIME
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("trace_learning_curve"),
    shell:
        "{params.command} &> {log:q}"

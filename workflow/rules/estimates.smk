rule check_sampling:
    """See which of a target's labels stand for the corpus, and weigh them."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features([]),
        choice=paths.choice("{target}"),
        expected=paths.expected("{target}"),
        new=plan.predicted(),
        words=plan.extracted_files(plan.shards, plan.among_extracted(["words"])),
        columns=stamps.COMPARED.path(),
        settings=stamps.SAMPLING.path("{target}"),
    output:
        weighting=paths.weighting("{target}"),
        sample=paths.sample("{target}"),
    log:
        "results/logs/check_sampling/{target}.log",
    priority: AWAITED
    resources:
        mem_mb=plan.memory("rows"),
        runtime=plan.minutes("rows"),
    params:
        command=step("check_sampling"),
    shell:
        "{params.command} &> {log:q}"


rule evaluate_models:
    """Score a target's models on the test rows."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features([]),
        split=paths.FOLDS,
        fits=lambda job: plan.fits(job.target, plan.folds),
        settings=stamps.EVALUATION.path("{target}"),
        choice=paths.choice("{target}"),
        weighting=paths.weighting("{target}"),
    output:
        evaluation=paths.evaluation("{target}"),
        metrics=paths.metrics("{target}"),
        predictions=paths.held_out("{target}"),
    log:
        "results/logs/evaluate_models/{target}.log",
    priority: AWAITED
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("evaluate_models"),
    shell:
        "{params.command} &> {log:q}"


rule calibrate_model:
    """Give the saved model the probabilities of the corpus, where the labels' mix is another."""
    input:
        refitted=paths.refitted("{target}"),
        weighting=paths.weighting("{target}"),
    output:
        saved=paths.model("{target}"),
    log:
        "results/logs/calibrate_model/{target}.log",
    priority: AWAITED
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("calibrate_model"),
    shell:
        "{params.command} &> {log:q}"


rule gather_results:
    """Merge out-of-fold, held-out and new predictions into one table."""
    input:
        new=plan.predicted() * bool(plan.targets),
        features=plan.features() * bool(plan.targets),
        guesses=list(map(paths.guesses, plan.guessed)),
        evaluations=plan.each_target(paths.evaluation),
        saved=plan.each_target(paths.model),
        cross_fitted=plan.each_target(paths.cross_fitted),
        settings=stamps.GATHERING.path(),
        columns=stamps.ESTIMATED.path(),
    output:
        parquet=paths.PREDICTIONS,
        csv=paths.PREDICTIONS_CSV,
        uncertainty=paths.UNCERTAINTY,
    log:
        "results/logs/gather_results.log",
    resources:
        mem_mb=plan.memory("rows"),
        runtime=plan.minutes("rows"),
    params:
        command=step("gather_results"),
    shell:
        "{params.command} &> {log:q}"


rule estimate_shares:
    """Estimate shares or means, of the corpus and of its groups, and the regressions."""
    input:
        sample=paths.sample("{target}"),
        weighting=paths.weighting("{target}"),
        predictions=paths.PREDICTIONS,
        columns=stamps.ESTIMATED.path(),
        settings=stamps.ESTIMATION.path(),
    output:
        shares=paths.prevalence("{target}"),
        table=paths.estimate_table("{target}"),
        regression=[paths.regression("{target}")] * plan.has_regressions,
        for_report=paths.estimates("{target}"),
    log:
        "results/logs/estimate_shares/{target}.log",
    resources:
        mem_mb=plan.memory("rows"),
        runtime=plan.minutes("rows"),
    params:
        command=step("estimate_shares"),
    shell:
        "{params.command} &> {log:q}"

rule fit_model:
    """Tune one model on the inner folds, then predict the outer fold's test rows."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features(),
        split=paths.FOLDS,
        scalings=plan.scalings("{fold}"),
        selections=paths.selections("{target}", "{fold}"),
        settings=stamps.MODEL.path("{target}", "{model}"),
        members=lambda job: [paths.members(job.target, job.fold, "words")]
        * (plan.rivals.get(job.target) == job.model),
    output:
        fit=paths.fit("{target}", "{fold}", "{model}"),
    log:
        "results/logs/fit_model/{target}/{fold}/{model}.log",
    priority: 1
    threads: lambda wildcards: plan.workers(wildcards.target, wildcards.model, workflow.resource_settings.cores)
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("fit_model", has_workers=True),
    shell:
        "{params.command} &> {log:q}"


rule fit_members:
    """Tune the stack's models of one block, and keep their out-of-fold scores."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=lambda job: plan.features(plan.read_by_members(job.target, job.block)),
        split=paths.FOLDS,
        scalings=lambda job: plan.scalings(job.fold, plan.read_by_members(job.target, job.block)),
        selections=lambda job: [paths.selections(job.target, job.fold)]
        * (job.target in plan.selecting),
        pair_selections=lambda job: [paths.pair_selections(job.target, job.fold)]
        * (job.target in plan.selecting),
        settings=stamps.MEMBERS.path("{target}", "{block}"),
    output:
        members=paths.members("{target}", "{fold}", "{block}"),
    log:
        "results/logs/fit_members/{target}/{fold}/{block}.log",
    priority: block_priority
    threads: lambda wildcards: plan.workers(wildcards.target, wildcards.block, workflow.resource_settings.cores)
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("fit_members", has_workers=True),
    shell:
        "{params.command} &> {log:q}"


rule stack_models:
    """Combine the blocks' models on their out-of-fold scores."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features(),
        split=paths.FOLDS,
        scalings=plan.scalings("{fold}"),
        selections=paths.selections("{target}", "{fold}"),
        members=lambda job: plan.members(job.target, job.fold),
    output:
        fit=paths.fit("{target}", "{fold}", "stack"),
    log:
        "results/logs/stack_models/{target}/{fold}.log",
    priority: AWAITED
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("stack_models"),
    shell:
        "{params.command} &> {log:q}"


rule choose_model:
    """Choose a target's model by cross-validation."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features([]),
        split=paths.FOLDS,
        fits=lambda job: plan.fits(job.target, plan.folds),
        settings=stamps.EVALUATION.path("{target}"),
        is_auto=stamps.CHOICE.path(),
    output:
        choice=paths.choice("{target}"),
    log:
        "results/logs/choose_model/{target}.log",
    priority: AWAITED
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("choose_model"),
    shell:
        "{params.command} &> {log:q}"


rule rank_features:
    """Score every feature against one target, on the training rows."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features(),
        split=paths.FOLDS,
        preprocessing=[stamps.SCALING.path(block) for block in plan.blocks],
        choice=paths.choice("{target}"),
    output:
        ranking=paths.ranking("{target}"),
    log:
        "results/logs/rank_features/{target}.log",
    priority: IN_SPARE_TIME
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("rank_features"),
    shell:
        "{params.command} &> {log:q}"


rule refit_members:
    """Refit one large block's members on every labelled document, ready for the saved stack."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=lambda job: plan.features([job.block]),
        preprocessing=stamps.SCALING.path("{block}"),
        members=paths.members("{target}", "1", "{block}"),
    output:
        refitted=paths.refitted_members("{target}", "{block}"),
    log:
        "results/logs/refit_members/{target}/{block}.log",
    priority: -1
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("refit_members"),
    shell:
        "{params.command} &> {log:q}"


rule save_model:
    """Refit the chosen model on every labelled document."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features(),
        preprocessing=[stamps.SCALING.path(block) for block in plan.blocks],
        choice=paths.choice("{target}"),
        members=lambda job: plan.refitted_members(job.target),
        encoders=lambda job: plan.encoders(job.target, plan.folds),
        network=plan.network(),
        lent=plan.of_neighbours(paths.LENT),
        texts=plan.texts(plan.labelled),
        settings=stamps.SAVING.path(),
    output:
        saved=paths.refitted("{target}"),
    log:
        "results/logs/save_model/{target}.log",
    priority: AWAITED
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("save_model"),
    shell:
        "{params.command} &> {log:q}"


rule tabulate_coefficients:
    """Write the saved model's weights, in units that a reader can use."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features(),
        saved=paths.refitted("{target}"),
    output:
        coefficients=paths.coefficients("{target}"),
    log:
        "results/logs/tabulate_coefficients/{target}.log",
    priority: IN_SPARE_TIME
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("tabulate_coefficients"),
    shell:
        "{params.command} &> {log:q}"


rule cross_fit_model:
    """Refit the chosen model without each fold of the corpus in turn, and without the test rows."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features(),
        split=paths.FOLDS,
        preprocessing=[stamps.SCALING.path(block) for block in plan.blocks],
        choice=paths.choice("{target}"),
        settings=stamps.CROSS_FITTING.path("{target}"),
    output:
        cross_fitted=paths.cross_fitted("{target}"),
        expected=paths.expected("{target}"),
    log:
        "results/logs/cross_fit_model/{target}.log",
    priority: AWAITED
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("cross_fit_model"),
    shell:
        "{params.command} &> {log:q}"


rule predict_documents:
    """Apply every target's saved model to one shard of unlabelled documents."""
    input:
        features=plan.extracted_files(["{shard}"]),
        labelled=paths.LABELLED,
        saved=plan.each_target(paths.refitted),
        cross_fitted=plan.each_target(paths.cross_fitted),
    output:
        predictions=paths.predicted("{shard}"),
    log:
        "results/logs/predict_documents/{shard}.log",
    threads: plan.predicting.threads
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=doubling(plan.predicting.minutes),
    params:
        command=step("predict_documents"),
    shell:
        "{params.command} &> {log:q}"


rule predict_network:
    """Apply every target's saved model to the rest of a network, all at once."""
    input:
        shards=plan.extracted_files(plan.shards),
        neighbours=plan.of_neighbours(paths.NEIGHBOURS),
        network=paths.NETWORK,
        labelled=paths.LABELLED,
        saved=plan.each_target(paths.refitted),
        cross_fitted=plan.each_target(paths.cross_fitted),
    output:
        predictions=paths.NETWORK_PREDICTED,
    log:
        "results/logs/predict_network.log",
    resources:
        mem_mb=plan.memory("corpus"),
        runtime=plan.minutes("corpus"),
    params:
        command=step("predict_network"),
    shell:
        "{params.command} &> {log:q}"


rule cluster_documents:
    """Group all documents by their features, without their labels."""
    input:
        shards=plan.extracted_files(plan.shards),
        texts=plan.texts(plan.shards),
        settings=stamps.CLUSTERING.path(),
    output:
        table=paths.CLUSTERS,
        description=paths.CLUSTERING,
    log:
        "results/logs/cluster_documents.log",
    priority: IN_SPARE_TIME
    resources:
        mem_mb=plan.memory("rows"),
        runtime=plan.minutes("rows"),
    params:
        command=step("cluster_documents"),
    shell:
        "{params.command} &> {log:q}"

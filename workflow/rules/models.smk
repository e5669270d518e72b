rule fit_model:
    """Tune one model on the inner folds, then predict the outer fold's test rows."""
    input:
        selections=paths.selections("{target}", "{fold}"),
        settings=stamps.MODEL.path("{target}", "{model}"),
    output:
        paths.fit("{target}", "{fold}", "{model}"),
    log:
        "results/logs/fit_model/{target}/{fold}/{model}.log",
    priority: 1
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    shell:
        "{SCRIPTS}/fit_model.py --target {wildcards.target:q} --fold {wildcards.fold}"
        " --model {wildcards.model} &> {log:q}"


rule fit_members:
    """Tune the stack's models of one block, and keep their out-of-fold scores."""
    input:
        selections=paths.selections("{target}", "{fold}"),
        settings=stamps.MEMBERS.path("{target}", "{block}"),
    output:
        paths.members("{target}", "{fold}", "{block}"),
    log:
        "results/logs/fit_members/{target}/{fold}/{block}.log",
    priority: plan.block_priority
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    shell:
        "{SCRIPTS}/fit_members.py --target {wildcards.target:q} --fold {wildcards.fold}"
        " --block {wildcards.block} &> {log:q}"


rule stack_models:
    """Combine the blocks' models on their out-of-fold scores."""
    input:
        members=[paths.members("{target}", "{fold}", block) for block in plan.blocks],
        settings=stamps.STACK.path("{target}"),
    output:
        paths.fit("{target}", "{fold}", "stack"),
    log:
        "results/logs/stack_models/{target}/{fold}.log",
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    shell:
        "{SCRIPTS}/stack_models.py --target {wildcards.target:q} --fold {wildcards.fold} &> {log:q}"


rule evaluate_models:
    """Choose a target's model by cross-validation, and only then score the test rows."""
    input:
        fits=lambda wildcards: plan.fits(wildcards.target),
        settings=stamps.EVALUATION.path("{target}"),
    output:
        evaluation=paths.evaluation("{target}"),
        metrics=paths.metrics("{target}"),
        predictions=paths.held_out("{target}"),
    log:
        "results/logs/evaluate_models/{target}.log",
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    shell:
        "{SCRIPTS}/evaluate_models.py --target {wildcards.target:q} &> {log:q}"


rule rank_features:
    """Score every feature against one target, on the training rows."""
    input:
        paths.evaluation("{target}"),
    output:
        paths.ranking("{target}"),
    log:
        "results/logs/rank_features/{target}.log",
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    shell:
        "{SCRIPTS}/rank_features.py --target {wildcards.target:q} &> {log:q}"


rule save_model:
    """Refit the chosen model on every labelled document."""
    input:
        evaluation=paths.evaluation("{target}"),
        settings=stamps.SAVING.path(),
    output:
        model=paths.model("{target}"),
        coefficients=paths.coefficients("{target}"),
    log:
        "results/logs/save_model/{target}.log",
    priority: 1  # every prediction waits for it
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    shell:
        "{SCRIPTS}/save_model.py --target {wildcards.target:q} &> {log:q}"


rule predict_documents:
    """Apply every target's saved model to one shard of unlabelled documents."""
    input:
        shard=lambda wildcards: plan.shard_files([wildcards.shard]),
        models=[paths.model(target) for target in plan.targets],
        settings=stamps.PREDICTION.path(),
    output:
        paths.predicted("{shard}"),
    log:
        "results/logs/predict_documents/{shard}.log",
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes_to_predict(),
    shell:
        "{SCRIPTS}/predict_documents.py --shard {wildcards.shard} &> {log:q}"


rule gather_results:
    """Merge out-of-fold, held-out and new predictions into one table."""
    input:
        new=[paths.predicted(shard) for shard in plan.unlabelled],
        evaluations=[paths.evaluation(target) for target in plan.targets],
        models=[paths.model(target) for target in plan.targets],
        settings=stamps.GATHERING.path(),
    output:
        parquet=paths.PREDICTIONS,
        csv=paths.PREDICTIONS_CSV,
    log:
        "results/logs/gather_results.log",
    resources:
        mem_mb=plan.memory("rows"),
        runtime=plan.minutes("rows"),
    shell:
        "{SCRIPTS}/gather_results.py &> {log:q}"


rule cluster_documents:
    """Group all documents by their features, without their labels."""
    input:
        shards=plan.shard_files(plan.shards),
        settings=stamps.CLUSTERING.path(),
    output:
        table=paths.CLUSTERS,
        description=paths.CLUSTERING,
    log:
        "results/logs/cluster_documents.log",
    resources:
        mem_mb=plan.memory("rows"),
        runtime=plan.minutes("rows"),
    shell:
        "{SCRIPTS}/cluster_documents.py &> {log:q}"

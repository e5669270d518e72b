rule split_documents:
    """Cut the labelled documents into outer folds for testing and inner folds for tuning."""
    input:
        features=paths.AGGREGATE,
        labels=paths.LABELS,
        settings=stamps.SPLIT.path(),
    output:
        folds=paths.FOLDS,
        table=paths.SPLIT,
    log:
        "results/logs/split_documents.log",
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    shell:
        "{SCRIPTS}/split_documents.py &> {log:q}"


rule scale_features:
    """Learn vocabularies, weights and scales for one outer fold and each of its inner folds."""
    input:
        features=paths.AGGREGATE,
        folds=paths.FOLDS,
        settings=stamps.SCALING.path(),
    output:
        paths.scalings("{fold}"),
    log:
        "results/logs/scale_features/{fold}.log",
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    shell:
        "{SCRIPTS}/scale_features.py --fold {wildcards.fold} &> {log:q}"


rule tabulate_scaled:
    """Write the labelled documents' features as the models see them."""
    input:
        features=paths.AGGREGATE,
        folds=paths.FOLDS,
        settings=stamps.SCALING.path(),
    output:
        paths.SCALED,
    log:
        "results/logs/tabulate_scaled.log",
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    shell:
        "{SCRIPTS}/tabulate_scaled.py &> {log:q}"


rule select_features:
    """Rank features for one target, on each fold's training rows."""
    input:
        scalings=paths.scalings("{fold}"),
        settings=stamps.TASK.path("{target}"),
    output:
        paths.selections("{target}", "{fold}"),
    log:
        "results/logs/select_features/{target}/{fold}.log",
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    shell:
        "{SCRIPTS}/select_features.py --target {wildcards.target:q} --fold {wildcards.fold}"
        " &> {log:q}"

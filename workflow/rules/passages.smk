rule fit_passage_model:
    """Predict the labelled documents' passages out of fold, and calibrate a model for the others."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features(),
        split=paths.FOLDS,
        preprocessing=[stamps.SCALING.path(block) for block in plan.blocks],
        choice=paths.choice("{target}"),
    output:
        fitted=paths.passage_model("{target}"),
    log:
        "results/logs/fit_passage_model/{target}.log",
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("fit_passage_model"),
    shell:
        "{params.command} &> {log:q}"


rule predict_passages:
    """List every document's passages, with each target's prediction."""
    input:
        texts=plan.texts(plan.shards),
        shards=plan.extracted_files(plan.shards),
        models=plan.each_target(paths.passage_model),
        guessing=list(map(paths.model, plan.guessed)),
        settings=stamps.PASSAGES.path(),
    output:
        table=paths.PASSAGES,
    log:
        "results/logs/predict_passages.log",
    resources:
        mem_mb=plan.memory("rows"),
        runtime=plan.minutes("corpus"),
    params:
        command=step("predict_passages"),
    shell:
        "{params.command} &> {log:q}"

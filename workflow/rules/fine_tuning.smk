rule fine_tune:
    """Fine-tune the encoder without some of the inner folds, and score those."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features(["embeddings", "fine_tuned"]),
        split=paths.FOLDS,
        settings=stamps.FINE_TUNING.path("{target}"),
    output:
        trained=paths.fold_encoder("{target}", "{fold}", "{encoder}"),
    log:
        "results/logs/fine_tune/{target}/{fold}/{encoder}.log",
    priority: AWAITED
    threads: lambda wildcards: plan.fine_tuning_threads(wildcards.target, workflow.resource_settings.cores)
    resources:
        mem_mb=plan.memory("labelled", besides=4000),
        runtime=plan.fine_tuning_minutes(),
    params:
        command=step("fine_tune"),
    shell:
        "{params.command} 2>&1 | tee {log:q}"


rule average_encoders:
    """Give the stack its fine-tuned member, whose weights are the mean of the folds' encoders."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features(["fine_tuned"]),
        split=paths.FOLDS,
        encoders=lambda job: plan.encoders(job.target, [job.fold]),
    output:
        members=paths.fine_tuned_members("{target}", "{fold}"),
    log:
        "results/logs/average_encoders/{target}/{fold}.log",
    priority: AWAITED
    threads: 4
    resources:
        mem_mb=plan.memory("labelled", besides=1000),
        runtime=plan.minutes("labelled"),
    params:
        command=step("average_encoders"),
    shell:
        "{params.command} &> {log:q}"

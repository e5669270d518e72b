rule fit_codebook:
    """Give the stack its members that go by the codebook and the unlabelled documents."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features(["embeddings"]),
        split=paths.FOLDS,
        scalings=plan.scalings("{fold}", ["embeddings"]),
        codebook=stamps.CODEBOOK.path("{target}"),
        unlabelled=plan.extracted_files(plan.unlabelled, ["embeddings"]),
    output:
        members=paths.codebook_members("{target}", "{fold}"),
    log:
        "results/logs/fit_codebook/{target}/{fold}.log",
    priority: AWAITED
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("rows"),
    params:
        command=step("fit_codebook"),
    shell:
        "{params.command} &> {log:q}"


if plan.guessed:

    rule apply_codebook:
        """Predict a target that has no labels, from its codebook."""
        input:
            codebook=stamps.CODEBOOK.path("{target}"),
            shards=plan.extracted_files(plan.shards, ["embeddings"]),
            texts=plan.texts(plan.shards),
            settings=stamps.SAVING.path(),
        output:
            saved=paths.model("{target}"),
            predictions=paths.guesses("{target}"),
            metrics=paths.metrics("{target}"),
            shares=paths.prevalence("{target}"),
            for_report=paths.guessed("{target}"),
        log:
            "results/logs/apply_codebook/{target}.log",
        wildcard_constraints:
            target="|".join(map(re.escape, plan.guessed)),
        resources:
            mem_mb=plan.memory("rows"),
            runtime=plan.minutes("rows"),
        params:
            command=step("apply_codebook"),
        shell:
            "{params.command} &> {log:q}"

    ruleorder: apply_codebook > calibrate_model > evaluate_models > estimate_shares

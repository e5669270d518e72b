rule write_report:
    """Check the study for flaws, and write the report with its figures and tables."""
    input:
        settings=stamps.REPORT.path(),
        documents=paths.DOCUMENTS,
        table=paths.FEATURES,
        texts=plan.texts(plan.shards),
        network=plan.network(),
        exploration=[paths.EXPLORATION] * plan.is_full,
        clustering=[paths.CLUSTERING] * plan.has_clusters,
        clusters=[paths.CLUSTERS] * plan.has_clusters,
        passages=[paths.PASSAGES] * plan.has_passages,
        topics=[paths.TOPIC_TERMS] * plan.has_topics,
        topic_shares=[paths.TOPICS] * plan.has_topics,
        hits=plan.extracted_files(plan.shards, plan.among_extracted(["dictionaries"])),
        columns=stamps.ESTIMATED.path(),
        estimation=stamps.ESTIMATION.path(),
        labels=paths.LABELS,
        features=plan.features() * bool(plan.targets),
        split=[paths.FOLDS] * bool(plan.targets),
        predictions=[paths.PREDICTIONS] * bool(plan.targets),
        tasks=plan.each_target(stamps.TASK.path),
        evaluations=plan.each_target(paths.evaluation),
        explanations=plan.each_target(paths.explanation, if_full=True),
        top_features=plan.each_target(paths.top_features, if_full=True),
        curves=plan.each_target(paths.learning_curve, if_full=True),
        rankings=plan.each_target(paths.ranking, if_full=True),
        coefficients=plan.each_target(paths.coefficients, if_full=True),
        suggestions=plan.each_target(paths.suggestions, if_full=True),
        estimates=plan.estimated(paths.estimates),
        guessed=list(map(paths.guessed, plan.guessed)),
        agreements=list(map(paths.agreement, plan.coded)),
    output:
        page=report(str(paths.REPORT), category="corpusmill", labels={"result": "report"}),
        summary=paths.SUMMARY,
        findings=paths.FINDINGS,
        methods=paths.METHODS,
        exports=paths.EXPORTS,
    log:
        "results/logs/write_report.log",
    threads: 4
    resources:
        mem_mb=plan.memory("rows"),
        runtime=plan.minutes("rows"),
    params:
        command=step("write_report", has_workers=True),
    shell:
        "{params.command} &> {log:q}"


rule explore_corpus:
    """Find the corpus's commonest terms and collocations, and map a sample of it."""
    input:
        task=plan.each_target(stamps.TASK.path)[:1],
        labels=paths.LABELS,
        features=plan.features() if plan.targets else plan.extracted_files(plan.shards),
        split=[paths.FOLDS] * bool(plan.targets),
        texts=plan.texts(plan.labelled if plan.targets else plan.shards),
        settings=stamps.EXPLORATION.path(),
    output:
        exploration=paths.EXPLORATION,
    log:
        "results/logs/explore_corpus.log",
    priority: IN_SPARE_TIME
    resources:
        mem_mb=plan.memory("labelled"),
        runtime=plan.minutes("labelled"),
    params:
        command=step("explore_corpus"),
    shell:
        "{params.command} &> {log:q}"


rule find_topics:
    """Find the corpus's topics, and each document's share of them."""
    input:
        shards=plan.extracted_files(plan.shards, plan.among_extracted(TOPIC_PARTS)),
        texts=plan.texts(plan.shards),
        settings=stamps.TOPICS.path(),
    output:
        table=paths.TOPICS,
        description=paths.TOPIC_TERMS,
    log:
        "results/logs/find_topics.log",
    priority: IN_SPARE_TIME
    resources:
        mem_mb=plan.memory("rows"),
        runtime=plan.minutes("corpus"),
    params:
        command=step("find_topics"),
    shell:
        "{params.command} &> {log:q}"


rule suggest_labels:
    """List the labels most likely to be wrong, and the documents most worth labelling."""
    input:
        task=stamps.TASK.path("{target}"),
        labels=paths.LABELS,
        features=plan.features([]),
        texts=plan.texts(plan.shards),
        words=plan.extracted_files(plan.shards, plan.among_extracted(["words"])),
        evaluation=paths.evaluation("{target}"),
        uncertainty=paths.UNCERTAINTY,
        settings=stamps.SUGGESTION.path("{target}"),
    output:
        review=paths.review("{target}"),
        label_next=paths.label_next("{target}"),
        for_report=paths.suggestions("{target}"),
    log:
        "results/logs/suggest_labels/{target}.log",
    resources:
        mem_mb=plan.memory("rows"),
        runtime=plan.minutes("rows"),
    params:
        command=step("suggest_labels"),
    shell:
        "{params.command} &> {log:q}"


rule measure_agreement:
    """Measure how well a target's coders agree with each other, and the model with them."""
    input:
        settings=stamps.AGREEMENT.path("{target}"),
        predictions=lambda job: [paths.PREDICTIONS] * (job.target in plan.targets),
    output:
        table=paths.agreement_table("{target}"),
        for_report=paths.agreement("{target}"),
    log:
        "results/logs/measure_agreement/{target}.log",
    resources:
        mem_mb=plan.memory("rows"),
        runtime=plan.minutes("rows"),
    params:
        command=step("measure_agreement"),
    shell:
        "{params.command} &> {log:q}"

import re


rule publish_results:
    """Put all the results in results/, in place of the earlier ones."""
    input:
        results=plan.results(),
        exports=paths.EXPORTS,
        watched=plan.watched_files(plan.shards, plan.extracted),
        settings=stamps.REPORT.path(),
    output:
        receipt=paths.RECEIPT,
    log:
        "results/logs/publish_results.log",
    localrule: True
    params:
        command=step("publish_results"),
    shell:
        "{params.command} &> {log:q}"


rule ask_for_result:
    """Let a result be a target by its name. As an output of publish_results, it would be deleted."""
    input:
        paths.RECEIPT,
    output:
        update("{result}"),
    log:
        "results/logs/ask_for_result/{result}.log",
    wildcard_constraints:
        result="|".join(re.escape(str(path)) for path in plan.published()),
    localrule: True
    shell:
        "true"

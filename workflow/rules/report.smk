rule write_report:
    """Check the study for flaws, and write the report with its figures and tables."""
    input:
        tables=plan.tables(),
        settings=stamps.REPORT.path(),
    output:
        report=paths.REPORT,
        summary=paths.SUMMARY,
        findings=paths.FINDINGS,
        methods=paths.METHODS,
        provenance=paths.PROVENANCE,
        figures=directory(paths.FIGURES),
        tables=directory(paths.TABLES),
    log:
        "results/logs/write_report.log",
    shell:
        "{SCRIPTS}/write_report.py &> {log:q}"

"""Check the study for flaws, and write the report with its figures and tables."""

from pathlib import Path

from corpusmill import paths
from corpusmill.evaluate.checks.audit import audit
from corpusmill.evaluate.findings import Finding
from corpusmill.files import write_json, write_text
from corpusmill.report.exports import as_markdown, export
from corpusmill.report.methods import methods_paragraph
from corpusmill.report.page import build_sections, render
from corpusmill.report.summary import summary_text
from corpusmill.script import run_step
from corpusmill.study.finished import read_results


def main() -> None:
    results = read_results()
    findings = audit(results)
    sections = build_sections(results, findings)
    write_json(paths.EXPORTS, dict(export(sections, paths.FIGURES, paths.TABLES)), dict[Path, str])
    write_json(paths.FINDINGS, findings, list[Finding])
    write_text(paths.METHODS, as_markdown(methods_paragraph(results)))
    write_text(paths.SUMMARY, summary_text(results, findings))
    write_text(paths.REPORT, render(results, sections))


if __name__ == "__main__":
    run_step(main)

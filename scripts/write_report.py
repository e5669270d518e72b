"""Check the study for flaws, and write the report with its figures and tables."""

from pathlib import Path

import pandas as pd

from corpusmill.analysis.clusters import Clustering
from corpusmill.analysis.dictionary_hits import count_hits
from corpusmill.analysis.estimates.tables import Estimates
from corpusmill.analysis.exploration import Exploration
from corpusmill.analysis.topics import Topic
from corpusmill.analysis.unlabelled import Guessed
from corpusmill.audit.findings import Finding
from corpusmill.audit.registry import audit
from corpusmill.audit.results import Labelled, Results, TargetResults
from corpusmill.evaluation.agreement import Agreement
from corpusmill.io.bundle import read_bundle
from corpusmill.io.files import read_json, write_json, write_text
from corpusmill.io.lazy_table import LazyTable
from corpusmill.report.exports import as_markdown, export
from corpusmill.report.methods import methods_paragraph
from corpusmill.report.page import build_sections, draw_figures, render
from corpusmill.report.summary import summary_text
from corpusmill.targets.labels import Labels
from corpusmill.workflow import cache, stamps
from corpusmill.workflow.finished import read_depths
from corpusmill.workflow.lookup import Lookup
from corpusmill.workflow.script import run_step


def main(
    settings: Path,
    documents: Path,
    table: Path,
    texts: list[Path],
    network: Path | None,
    exploration: Path | None,
    clustering: Path | None,
    clusters: Path | None,
    passages: Path | None,
    topics: Path | None,
    topic_shares: Path | None,
    hits: list[Path],
    columns: Path,
    estimation: Path,
    labels: Path,
    features: list[Path],
    split: Path | None,
    predictions: Path | None,
    tasks: list[Path],
    evaluations: list[Path],
    explanations: list[Path],
    top_features: list[Path],
    curves: list[Path],
    rankings: list[Path],
    coefficients: list[Path],
    suggestions: list[Path],
    estimates: list[Path],
    guessed: list[Path],
    agreements: list[Path],
    page: Path,
    summary: Path,
    findings: Path,
    methods: Path,
    exports: Path,
    workers: int,
) -> None:
    intake, lookup, labelled, targets = stamps.REPORT.read(settings), Lookup(texts), None, []
    if split and predictions:
        labelled = Labelled(
            read_json(labels, Labels), cache.read_split(split), LazyTable(predictions)
        )
        depths = read_depths(
            explanations, top_features, curves, rankings, coefficients, suggestions
        )
        estimated = {file.parent.name: read_bundle(file, Estimates) for file in estimates}
        joined = cache.read_features(features)
        for task, evaluation in zip(tasks, evaluations, strict=True):
            own, found = cache.read_task(task, labels, joined), cache.read_evaluation(evaluation)
            targets.append(
                TargetResults(
                    task.stem,
                    own,
                    found,
                    depths.get(task.stem),
                    estimated.get(task.stem),
                )
            )
    coded = (read_bundle(file, Agreement) for file in agreements)
    results = Results(
        intake=intake,
        documents=pd.read_parquet(documents),
        features=LazyTable(table),
        labelled=labelled,
        targets=targets,
        guessed=[read_bundle(file, Guessed) for file in guessed],
        agreements={each.target.name: each for each in coded},
        network=cache.read_network(network),
        exploration=read_bundle(exploration, Exploration) if exploration else None,
        clustering=read_bundle(clustering, Clustering) if clustering else None,
        clusters=pd.read_parquet(clusters) if clusters else None,
        passages=pd.read_parquet(passages) if passages else None,
        topics=read_bundle(topics, list[Topic]) if topics else [],
        topic_shares=pd.read_parquet(topic_shares) if topic_shares else None,
        hits=count_hits(cache.read_shards(hits), labelled.tested if labelled else ()),
        columns=stamps.ESTIMATED.read(columns),
        estimation=stamps.ESTIMATION.read(estimation),
        texts_of=lookup.texts,
    )
    flaws = audit(results)
    sections = build_sections(results, flaws)
    figures = draw_figures(sections, workers)
    write_json(exports, dict(export(sections, figures)), dict[Path, str])
    write_json(findings, flaws, list[Finding])
    write_text(methods, as_markdown(methods_paragraph(results)))
    write_text(summary, summary_text(results, flaws))
    write_text(page, render(results, sections, figures))


if __name__ == "__main__":
    run_step(main)

"""The tables of every model's scores."""

from collections.abc import Iterator

from corpusmill.audit.results import TargetResults
from corpusmill.report.parts import Cell, Table
from corpusmill.report.phrasing import span
from corpusmill.targets.metrics import NAMES


def score_tables(results: TargetResults) -> Iterator[Table]:
    metrics = results.evaluation.metrics
    metric = metrics.metric
    rows: list[list[Cell]] = []
    others: list[list[Cell]] = []
    for name, scores in metrics.models.items():
        rows.append([name, scores.cv[metric]])
        if scores.test:
            rows[-1] += [scores.test[metric], span((scores.interval or {}).get(metric))]
            rows[-1] += [scores.p_against_chosen, scores.p_against_baseline]
        settings = ", ".join(f"{key} {value}" for key, value in scores.parameters.items())
        rows[-1].append("" if name == "baseline" else settings)
        others.append([name, *(scores.test or scores.cv).values()])
    tested = ["Test", "95% interval", "p against chosen", "p against baseline"]
    chosen = list(metrics.models).index(metrics.chosen)
    yield Table(
        f"{results.key}-scores",
        f"Scores by {NAMES[metric]}. The model in bold was chosen by cross-validation on the "
        "training documents."
        + " The p-values are from a paired bootstrap, adjusted by Holm's method."
        * bool(metrics.n_test),
        ["Model", "Cross-validation", *(tested if metrics.n_test else []), "Settings"],
        rows,
        marked_row=chosen,
    )
    yield Table(
        f"{results.key}-all-metrics",
        f"Every metric, {'on the test documents' if metrics.n_test else 'in cross-validation'}.",
        ["Model", *(NAMES[name] for name in results.target.type.metrics)],
        others,
        marked_row=chosen,
    )

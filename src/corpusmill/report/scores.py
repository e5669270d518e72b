"""The table of every model's scores."""

from corpusmill.config.sections import METRICS
from corpusmill.evaluate.results import TargetResults
from corpusmill.metrics import NAMES
from corpusmill.report.parts import Cell, Table
from corpusmill.report.phrasing import span


def score_table(results: TargetResults) -> Table:
    metrics = results.evaluation.metrics
    metric = metrics.metric
    others = [name for name in METRICS[metrics.kind] if name != metric][:2]
    rows: list[list[Cell]] = []
    for name, scores in metrics.models.items():
        tested: list[Cell] = []
        if scores.test and scores.interval:
            tested = [scores.test[metric], span(scores.interval[metric])]
            tested += [scores.p_against_chosen, scores.p_against_baseline]
            tested += [scores.test[other] for other in others]
        settings = [
            f"{key} {value}" for key, value in scores.parameters.items() if value is not None
        ]
        rows.append(
            [name, scores.cv[metric], *tested, "" if name == "baseline" else ", ".join(settings)]
        )
    titles = [
        f"Test {NAMES[metric]}",
        "95% interval",
        "p against chosen",
        "p against baseline",
        *(NAMES[name] for name in others),
    ]
    return Table(
        f"{results.key}-scores",
        f"The model in bold was chosen by its cross-validation {NAMES[metric]} on the training "
        "documents."
        + (
            " The other scores are from the test documents. The p-values are from a paired "
            "bootstrap, "
            "adjusted by Holm's method."
            if metrics.n_test
            else ""
        ),
        ["Model", "Cross-validation", *(titles if metrics.n_test else []), "Settings"],
        rows,
        marked_row=list(metrics.models).index(metrics.chosen),
    )

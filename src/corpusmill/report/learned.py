"""What sets the classes apart, and what the models make of it."""

import json
import re
from collections.abc import Iterator, Sequence

import pandas as pd
from matplotlib.axes import Axes

from corpusmill.analysis.explanation import Explanation
from corpusmill.analysis.learning_curve import Curve
from corpusmill.analysis.top_features import TopFeature
from corpusmill.audit.results import Depth, Results, TargetResults
from corpusmill.features.registry import BLOCKS
from corpusmill.models.registry import STACK
from corpusmill.report.canvas import BLUE, compact_ticks, draw
from corpusmill.report.parts import Cell, Code, Figure, Heading, Paragraph, Part, Row, Table, folded
from corpusmill.report.phrasing import span
from corpusmill.report.tree import draw_tree
from corpusmill.targets.metrics import NAMES

_WEIGHTS_SHOWN = 10
_ROWS_FOR_ALL_SIDES = 70


def parts(results: Results) -> Iterator[Part]:
    for place, each in enumerate(each for each in results.targets if each.depth):
        assert each.depth
        depth = each.depth.without_statistics(results.inapplicable)
        top = depth.top.features
        if not place:
            yield Paragraph(
                "Each feature is taken alone, on the training documents. Only those are listed "
                "that pass a test which allows one in twenty to be chance. corpusmill find shows "
                "any term in context."
            )
        yield from [Heading(each.target.name)] * (len(results.targets) > 1)
        if not top:
            yield Paragraph(f"No term or feature goes with {each.target.name} by more than chance.")
        yield from _at_a_glance(each, top)
        yield from folded(
            "With examples, and other features",
            [*_top_features(each, top, depth.top.n_folds), *_selectors(top)],
        )
        # A model that is no better than guessing has learned noise.
        yield from folded(
            "What the model uses", _models(each, depth) if each.evaluation.beats_guessing else ()
        )


def _at_a_glance(results: TargetResults, top_features: Sequence[TopFeature]) -> Iterator[Table]:
    families = [own for own in ("terms", "values") if any(x.family == own for x in top_features)]
    rows = [
        [side]
        + [
            ", ".join([x.feature for x in top_features if (x.side, x.family) == (side, own)][:most])
            for own, most in zip(families, (8, 3) if "terms" in families else (8,), strict=False)
        ]
        for side in dict.fromkeys(each.side for each in top_features if each.family in families)
    ]
    if rows:
        titles = [{"terms": "Terms", "values": "Other features"}[own] for own in families]
        caption = f"What goes with {results.target.name}, the strongest first."
        yield Table(f"{results.key}-markers", caption, [results.target.name, *titles], rows)


def _top_of_each_side(
    top_features: Sequence[TopFeature], family: str, most: int
) -> list[TopFeature]:
    own = [each for each in top_features if each.family == family]
    sides = dict.fromkeys(each.side for each in own)
    most = min(most, max(3, _ROWS_FOR_ALL_SIDES // max(len(sides), 1)))
    return [each for side in sides for each in [each for each in own if each.side == side][:most]]


def _top_features(
    results: TargetResults, top_features: Sequence[TopFeature], n_folds: int
) -> Iterator[Table]:
    is_nominal = results.target.type.level == "nominal"
    side = "Marks" if is_nominal else "Goes with"
    families = {
        "terms": (
            "Terms, each with an example. r is its correlation with the label, and Folds is in how "
            f"many of {n_folds} it ranks high.",
            10,
        ),
        "values": (
            "Your own features, columns and statistics of the text.",
            3 if len(results.target.classes) > 2 and is_nominal else 5,
        ),
        "url": ("Parts of the address.", 3),
    }
    for family, (caption, most) in families.items():
        if shown := _top_of_each_side(top_features, family, most):
            header = [side, "Feature", "r", "Documents", "Folds", "Example"][
                : 5 + (family == "terms")
            ]
            rows = [
                (
                    each.side,
                    each.feature,
                    each.correlation,
                    each.documents,
                    each.stable_in,
                    each.example,
                )[: len(header)]
                for each in shown
            ]
            yield Table(f"{results.key}-top-{family}", caption, header, rows, is_grouped=True)


def _selectors(top_features: Sequence[TopFeature]) -> Iterator[Part]:
    lines: dict[str, str] = {}
    for each in _top_of_each_side(top_features, "markup", 3):
        name = "_".join(re.findall(r"[a-z0-9]{2,}", each.feature.lower())[-3:]) or each.feature[0]
        selector = json.dumps(each.feature, ensure_ascii=False)
        side = " ".join(each.side.split())
        lines.setdefault(
            f"n_{name}", f"{{count: {selector}}}  # {side}, r = {each.correlation:.2f}"
        )
    if lines:
        yield Paragraph(
            "The most telling markup. To track any of it by name, paste it into the config:"
        )
        yield Code(
            "\n".join(
                [
                    "features:",
                    "  declared:",
                    *(f"    {name}: {rest}" for name, rest in lines.items()),
                ]
            )
        )


def _models(results: TargetResults, depth: Depth) -> Iterator[Part]:
    explanation = depth.explanation
    if explanation.shares:
        shares = sorted(explanation.shares.items(), key=lambda item: -item[1])
        width = 3 if results.evaluation.metrics.chosen == STACK else 2
        yield Table(
            f"{results.key}-stack",
            "The stack's models, by their weight in its linear blend."
            + f" Trees over their scores and the named features make {explanation.tree_share:.0%} "
            "of the result." * bool(explanation.tree_share),
            ["Model of", "Weight", "Strongest features in the saved model"][:width],
            [
                (
                    name,
                    round(share, 3),
                    _strongest(depth.coefficients, name) if share >= 0.001 else "",
                )[:width]
                for name, share in shares
            ],
        )
    if len(depth.coefficients) and results.evaluation.metrics.chosen != STACK:
        yield _weights(results, depth.coefficients)
    yield from _effects(results, depth.coefficients)
    yield Row([*_added(results, explanation), *_curve(results, depth.curve)])
    if explanation.tree:
        yield draw_tree(f"{results.key}-tree", explanation.tree, is_model=explanation.tree_is_model)


def _strongest(coefficients: pd.DataFrame, model: str) -> str:
    own = coefficients[coefficients["model"] == model]
    own = own[(own["weight"] > 0) | own["class"].isna()].sort_values(
        "importance", ascending=False, kind="stable"
    )
    top = own[own["feature"].str.strip() != ""].drop_duplicates("feature").head(6)
    sides = top["class"].fillna(top["weight"].map(lambda value: "+" if value > 0 else "−"))
    return "; ".join(f"“{name}” ({side})" for name, side in zip(top["feature"], sides, strict=True))


def _effects(results: TargetResults, weights: pd.DataFrame) -> Iterator[Table]:
    clear = weights[weights["class"].isna() & weights["coefficient"].notna()]
    clear = clear.drop_duplicates(["block", "feature"]).head(2 * _WEIGHTS_SHOWN)
    title = "Steps on the scale" if results.target.classes else f"Change in {results.target.name}"
    if len(clear):
        yield Table(
            f"{results.key}-effects",
            "The model's strongest features, fitted again together by least squares. Only those "
            "that are clearly no chance are listed. They are associations, and not causes.",
            ["Feature", "Block", title, "Per"],
            clear[["feature", "block", "coefficient", "per"]].to_numpy().tolist(),
        )


def _weights(results: TargetResults, weights: pd.DataFrame) -> Table:
    raising, has_classes = weights["weight"] > 0, weights["class"].notna().any()
    sides = (
        weights["class"][raising] if has_classes else raising.map({True: "raises", False: "lowers"})
    )
    columns = ["feature", "block", "weight", "per"][: 3 + has_classes]
    most = min(_WEIGHTS_SHOWN, max(3, _ROWS_FOR_ALL_SIDES // sides.nunique()))
    rows: list[list[Cell]] = []
    for side, own in weights.loc[sides.index].groupby(sides, sort=False):
        # Named features and terms each get half of the rows, if there are both.
        top = own.groupby(
            own["block"].isin([name for name in BLOCKS if BLOCKS[name].is_named])
        ).head(most // min(2, own["block"].nunique()))
        rows += [[side, *row] for row in top[columns].to_numpy().tolist()]
    return Table(
        f"{results.key}-coefficients",
        "The saved model's most important weights. Its penalty shrinks them, so read them only "
        "beside each other. "
        f"targets/{results.key}/coefficients.parquet has more.",
        ["", *map(str.capitalize, columns)],
        rows,
        is_grouped=True,
    )


def _added(results: TargetResults, explanation: Explanation) -> Iterator[Table]:
    if explanation.ablation:
        yield Table(
            f"{results.key}-blocks",
            "What each kind of evidence adds: the stack's cross-validation "
            f"{NAMES[results.target.metric]} "
            "with and without it. An interval that holds 0 shows no clear gain.",
            ["Evidence", "With", "Without", "Gain, 95% interval"],
            [
                [
                    "words and statistics" if each.kind == "text" else each.kind,
                    each.with_it,
                    each.without,
                    span(each.gain),
                ]
                for each in explanation.ablation
            ],
        )


def _curve(results: TargetResults, curve: Curve) -> Iterator[Figure]:
    def paint(axes: Axes) -> None:
        axes.plot(*zip(*curve, strict=True), "o-", color=BLUE)
        axes.set(xlabel="training documents", ylabel=NAMES[results.target.metric], xlim=(0, None))
        axes.yaxis.set_major_formatter(compact_ticks())
        axes.grid(axis="y")

    caption = (
        "The learning curve of one untuned linear model. If it has not levelled off, more labels "
        "will help."
    )
    if curve:
        yield draw(f"{results.key}-learning-curve", caption, paint, (4.2, 2.6))

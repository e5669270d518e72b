"""`corpusmill explain`: one document's prediction, and the terms and features behind it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc

from corpusmill import paths
from corpusmill.analysis.contributions import Contribution, contributions, scale_of
from corpusmill.arrays import Column, FloatArray
from corpusmill.corpus.matching import Matcher
from corpusmill.corpus.shards import Places
from corpusmill.errors import UserError, listed
from corpusmill.features.feature_set import FeatureSet, join_parts
from corpusmill.features.registry import BLOCKS
from corpusmill.io.bundle import read_bundle
from corpusmill.models.fits import Fit
from corpusmill.models.saved.file import read_model
from corpusmill.models.saved.model import Model
from corpusmill.preprocessing.network import Network, placed
from corpusmill.preprocessing.split import Split
from corpusmill.terminal import Answer, aligned
from corpusmill.workflow.last_run import LastRun

_CLASSES_SHOWN, _LABELS_EXPLAINED = 6, 3
_SCALES = {"none": "", "sqrt": "the square root of ", "log": "the logarithm of "}


def explain(study: Path, given: str, target: str | None, limit: int) -> Answer:
    run = LastRun(study)
    run.check_cache()
    if not run.predicted:
        raise UserError(
            f"{study} has no model, so there is no prediction to explain.\n"
            "Add a target to its config, label some documents, and run it."
        )
    table = run.table(paths.PREDICTIONS)
    ids = table["id"].to_pylist()
    if len(found := Matcher(ids, are_files=True).candidates(given)) != 1:
        raise UserError(
            f'"{given}" is not the id of one document with a prediction.\n'
            + (f"It could be {listed(found)}." if found else f"Ids are like {listed(ids)}.")
        )
    [row] = table.filter(pc.equal(table["id"], found[0])).to_pylist()
    lines, rows = [*run.notes], list[tuple[Any, ...]]()
    for name in [target] if target else run.predicted:
        model, document, vocabularies, note = _model_of(run, name, found[0])
        classes = run.classes(name)
        lines += [""] * bool(lines) + [
            f"{found[0]}: {_prediction(name, row, classes)}",
            *[note] * bool(note),
        ]
        for title, contrast in _contrasts(run, name, row, classes, model, document):
            parts = contributions(model, document, vocabularies, contrast)
            lines += ["", *_described(title, parts, limit)]
            rows += [(name, title, *each) for each in parts]
    titles = ("target", "score", "block", "feature", "part")
    return Answer(
        lines, {title: [each[place] for each in rows] for place, title in enumerate(titles)}
    )


def _model_of(
    run: LastRun, name: str, id: str
) -> tuple[Model, FeatureSet, Mapping[str, Column], str]:
    """The model that predicted it if that was kept, with its features and what to say of it."""
    key, study, plan = run.key(name), run.study, run.plan
    if key in plan["targets"]:
        split = read_bundle(study / paths.FOLDS, Split)
        if id in split.ids:
            row, chosen = split.ids.index(id), run.metrics(name)["chosen"]
            for fold in plan["folds"]:
                fit = read_bundle(study / paths.fit(key, fold, chosen), Fit, mapped=True)
                if is_unseen := row in fit.test.rows or row in fit.left_out.rows:
                    break
            if is_unseen or row in fit.train.rows:
                files = [paths.LABELLED, *map(paths.aggregated, plan["blocks"])]
                features = join_parts(
                    [read_bundle(study / x, FeatureSet, mapped=True) for x in files]
                )
                note = (
                    "That is from cross-validation. The parts below are from the model of all the "
                    "training documents, which knows this one's label."
                )
                model = Model(fit.tested, fit.combiner, fit.output_model)
                return (
                    model,
                    features.take(np.array([row])),
                    features.vocabularies,
                    note * (not is_unseen),
                )
    saved = read_model(study / paths.model(key))
    return saved.model, _from_shard(run, id).aligned(saved.vocabularies), saved.vocabularies, ""


def _from_shard(run: LastRun, id: str) -> FeatureSet:
    shard = Places.recall(run.study / paths.PLACES).shard_of(id)
    files = [paths.extracted(shard, block) for block in run.plan["extracted"]]
    files += [paths.NEIGHBOURS] * ("neighbours" in run.plan["blocks"])
    blocks = (read_bundle(run.study / file, FeatureSet, mapped=True) for file in files)
    document = join_parts([each.take(np.array([each.ids.index(id)])) for each in blocks])
    if run.plan["has_network"]:
        return placed(document, read_bundle(run.study / paths.NETWORK, Network).around.graph)
    return document


def _prediction(name: str, row: Mapping[str, Any], classes: Sequence[str]) -> str:
    def shown(value: object) -> str:
        if not isinstance(value, float):
            return str(value)
        return f"{value:,.4g}" if abs(value) < 1e4 else f"{value:,.0f}"

    text = f"{name} is predicted to be {shown(row[f'{name}_predicted'])}"
    if row.get(f"{name}_low") is not None:
        text += f" (90% range {shown(row[f'{name}_low'])} to {shown(row[f'{name}_high'])})"
    text += "." if row.get(name) is None else f", and its label is {shown(row[name])}."
    likeliest = [
        each for each in _by_probability(name, row, classes) if row[f"{name}_p_{each}"] is not None
    ]
    chances = (f"{each} {row[f'{name}_p_{each}']:.0%}" for each in likeliest)
    text += f"\nProbabilities: {listed(chances, _CLASSES_SHOWN)}." * bool(likeliest)
    if row[f"{name}_predicted"] in likeliest[1:]:
        text += " The prediction suits the study's metric, and so need not be the likeliest class."
    return text


def _by_probability(name: str, row: Mapping[str, Any], classes: Sequence[str]) -> list[str]:
    return sorted(classes, key=lambda each: -(row[f"{name}_p_{each}"] or 0))


def _contrasts(
    run: LastRun,
    name: str,
    row: Mapping[str, Any],
    classes: list[str],
    model: Model,
    document: FeatureSet,
) -> Iterator[tuple[str, FloatArray]]:
    """Each score that is worth explaining, as weights on the model's own."""
    scores, predicted = model.predict(document).scores[0], row[f"{name}_predicted"]
    unit = np.eye(len(scores))
    if run.config["targets"][name]["kind"] == "multilabel":
        given = {*predicted.split("|"), *(row[name] or "").split("|")}
        likeliest = _by_probability(name, row, classes)
        for each in ([x for x in likeliest if x in given] or likeliest[:1])[:_LABELS_EXPLAINED]:
            yield f"the score for {each}", unit[classes.index(each)]
    elif len(scores) == 1:
        scale = f"the number of steps above the level {classes[0]}" if classes else name
        yield _SCALES[scale_of(model)] + scale, unit[0]
    else:
        others = [classes[place] for place in np.argsort(-scores) if classes[place] != predicted]
        rival = row[name] if row.get(name) in others else others[0]
        yield (
            f"the lead of {predicted} over {rival}",
            unit[classes.index(predicted)] - unit[classes.index(rival)],
        )


def _described(title: str, parts: Sequence[Contribution], limit: int) -> list[str]:
    by_block: dict[str, list[Contribution]] = defaultdict(list)
    for each in parts:
        by_block[each.block].append(each)
    totals = {block: sum(each.value for each in own) for block, own in by_block.items()}
    total, largest = sum(totals.values()), max(map(abs, totals.values()))
    digits = 0 if largest >= 1000 else 2 if largest >= 0.5 else 4
    rows = []
    for block, own in by_block.items():
        rows.append([block, f"{totals[block]:+z,.{digits}f}"])
        if block in BLOCKS and BLOCKS[block].family:  # one n-gram of characters says nothing
            named = [each for each in own if each.feature and round(each.value, digits)][:limit]
            rows += [
                [f"  {x.feature}", f"{x.value:+z,.{digits}f}"]
                for x in sorted(named, key=lambda x: -x.value)
            ]
    heading = f"{title[0].upper()}{title[1:]} is {total:z,.{digits}f}. Its parts:"
    return [heading, *aligned(rows)]

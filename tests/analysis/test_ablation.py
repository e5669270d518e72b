import random
from dataclasses import replace

import numpy as np
from studies import FILLER, make_study, run_steps

from corpusmill import paths
from corpusmill.analysis.ablation import ablate
from corpusmill.models.stacking.stack import stack_models
from corpusmill.workflow import cache, stamps


def test_a_member_that_is_noise_is_seldom_a_clear_gain_or_loss(tmp_path, monkeypatch):
    """The classes are unequal and hard to tell apart, so the decision is a close call."""
    chance, rows, blocks = random.Random(0), [], ["words", "markup"]
    for number in range(600):
        is_rare = chance.random() < 0.3
        cues = chance.choices(["tea", "rum"], [1, 2] if is_rare else [2, 1], k=4)
        text = " ".join([*chance.choices(FILLER, k=15), *cues])
        rows.append({"id": f"{number}.html", "label": "ab"[is_rare], "text": f"{text}<hr>"})
    run_steps(study := make_study(tmp_path, rows, 0, features={"use": blocks}, models=None))
    monkeypatch.chdir(study)
    features = cache.read_features([paths.LABELLED, *map(paths.aggregated, blocks)])
    task = cache.read_task(stamps.TASK.path("label"), paths.LABELS, features)
    folds = cache.read_prepared(paths.FOLDS, "1", [paths.scalings("1", x) for x in blocks], None)
    words, markup = (cache.read_members([paths.members("label", "1", x)])[0] for x in blocks)

    def scored(member, scores):
        return replace(member, train_scores=scores[:, None] * [-1, 1], nested_scores=None)

    clear = []
    for seed in range(100):
        blur, noise = np.random.default_rng(seed).normal(size=(2, len(words.train_scores)))
        members = [scored(words, words.train_scores[:, 1] + blur / 4), scored(markup, noise)]
        whole = stack_models(members, task, folds).train
        _, added = ablate(members, whole, 0, task, folds, np.arange(len(rows)))
        clear.append(added.gain[0] > 0 or added.gain[1] < 0)
    assert np.mean(clear) <= 0.05

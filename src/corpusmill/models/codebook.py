"""Models that need no label: they go by how near a document is to each class's description.

One takes the descriptions as they are. The other moves each a few times towards the unlabelled
documents that are nearest to it, which helps where the classes are the corpus's topics.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corpusmill.arrays import FloatArray, divide, unit_vectors
from corpusmill.encoders.encoder import encode_texts
from corpusmill.encoders.settings import EncoderSettings
from corpusmill.models.candidates import Candidate, ModelPlan
from corpusmill.models.fitting import Coding, Fitted, Member
from corpusmill.models.out_of_fold import OutOfFold
from corpusmill.models.predictors import Linear
from corpusmill.models.tuning import PreparedFold, Tuned, unseen_rows
from corpusmill.preprocessing.scaling import Scaling
from corpusmill.preprocessing.task import Preparation, Task
from corpusmill.targets.calibration import softmax
from corpusmill.targets.target import Target

PART = "embeddings"
AS_WRITTEN, ADAPTED = "codebook", "codebook, adapted to the corpus"
# The weight that each has in a stack until the labels show better.
TRUST = {AS_WRITTEN: 0.2, ADAPTED: 1.2}
MOST_DOCUMENTS = 10_000
# With more labels a class than this, the codebook has nothing to add.
MOST_LABELS_A_CLASS = 50
FEWEST_UNLABELLED = 50
# Chosen on the training parts of six corpora. More rounds drift from the descriptions.
_ROUNDS, _SHARPNESS, _SAY_OF_DESCRIPTIONS = 3, 3.0, 0.6


@dataclass(frozen=True)
class Codebook:
    target: Target
    # For each class, its name with any description.
    texts: list[str]
    encoder: EncoderSettings
    # The documents of the user's own test part, which are not learned from even without a label.
    reserved: list[str]
    seed: int


def describe_classes(classes: Sequence[str], descriptions: dict[str, str]) -> list[str]:
    names = (name.replace("_", " ") for name in classes)
    both = zip(names, map(descriptions.get, classes), strict=True)
    return [f"{name}: {text}" if text else name for name, text in both]


def learn_prototypes(codebook: Codebook, vectors: FloatArray) -> dict[str, Linear]:
    """`vectors` are of documents without a label. Both models score on a standard scale."""
    centre = vectors.mean(axis=0, dtype=float)
    points = vectors - centre
    described = _contrasts(encode_texts(codebook.texts, codebook.encoder, None).astype(float))

    def scoring(prototypes: FloatArray) -> Linear:
        weights = divide(prototypes.T, (points @ prototypes.T).std(axis=0).mean())
        return Linear(weights, -centre @ weights)

    adapted = described
    for _ in range(_ROUNDS):
        members = softmax(_SHARPNESS * points @ scoring(adapted).weights)
        means = divide(members.T @ points, members.sum(axis=0)[:, None])
        adapted = _contrasts(_contrasts(means) + _SAY_OF_DESCRIPTIONS * described)
    return {AS_WRITTEN: scoring(described), ADAPTED: scoring(adapted)}


def _contrasts(vectors: FloatArray) -> FloatArray:
    """What sets each apart from the others, at unit length."""
    return unit_vectors(vectors - vectors.mean(axis=0))


def as_fitted(predictor: Linear, scaling: Scaling) -> tuple[Preparation, Fitted]:
    width = len(predictor.intercepts)
    preparation = Preparation(scaling.only([PART]), {}, None, None)
    return preparation, Fitted(predictor, Coding(np.arange(width), width))


def codebook_members(
    prototypes: dict[str, Linear], task: Task, folds: Sequence[PreparedFold]
) -> list[Tuned]:
    """For the stack, which gives them as much say as they earn beside the models of the labels."""
    *inner, outer = folds
    rows = (OutOfFold.of(task, [each.fold for each in inner]).rows, unseen_rows(task, outer.fold))
    train, unseen = (task.features.only([PART]).take(each) for each in rows)
    members = []
    for name, predictor in prototypes.items():
        tested = Member(name, *as_fitted(predictor, outer.scaling))
        members.append(
            Tuned(
                ModelPlan(name, name, ["classes"], blocks=[PART], fixed=predictor),
                Candidate("classes"),
                [],
                tested.scores(train),
                tested.scores(unseen),
                tested=tested,
            )
        )
    return members

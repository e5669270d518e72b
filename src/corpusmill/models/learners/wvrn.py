"""The weighted-vote relational neighbour classifier (Macskassy and Provost, JMLR 2007)."""

from typing import Literal

from corpusmill.models.learner import Examples, Learner, Parameter, Settings
from corpusmill.models.predictors import Relational


def _fit(examples: Examples, settings: Settings) -> Relational:
    placement = examples.matrix.placement
    assert placement
    ids = placement.graph.ids.take(placement.nodes)
    return Relational(ids, examples.answers, settings["relation"])


WVRN = Learner(
    "a weighted vote of linked documents (wvRN)",
    ("classes", "number", "labels"),
    _fit,
    {"relation": Parameter(Literal["direct", "cocitation"], ["direct", "cocitation"])},
    takes=(),
)

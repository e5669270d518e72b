"""Every model by name. A new one is a module with a `Learner`, and a line here."""

from corpusmill.models.learner import Learner
from corpusmill.models.learners import (
    baseline,
    elastic_net,
    ensembles,
    kernel,
    knn,
    linear,
    naive_bayes,
    nbsvm,
    trees,
    wvrn,
)
from corpusmill.targets.target_type import Form

# From simple to complex: the earlier model wins a tie.
LEARNERS: dict[str, Learner] = {
    "baseline": baseline.BASELINE,
    "naive_bayes": naive_bayes.NAIVE_BAYES,
    "wvrn": wvrn.WVRN,
    "lasso": elastic_net.LASSO,
    "elastic_net": elastic_net.ELASTIC_NET,
    "ridge": linear.RIDGE,
    "logistic": linear.LOGISTIC,
    "svm": linear.SVM,
    "nbsvm": nbsvm.NBSVM,
    "tree": trees.TREE,
    "knn": knn.KNN,
    "kernel": kernel.KERNEL,
    "forest": ensembles.FOREST,
    "boosting": ensembles.BOOSTING,
}
# The stack is made of other models, so it is no learner itself. It comes last.
STACK = "stack"
MODELS = (*LEARNERS, STACK)


def plain_learner(form: Form) -> str:
    """The linear model that is fitted where none is named."""
    return "svm" if form == "classes" else "ridge"


def describe(model: str) -> str:
    return (
        "a stack of models (one for each kind of feature)"
        if model == STACK
        else LEARNERS[model].description
    )

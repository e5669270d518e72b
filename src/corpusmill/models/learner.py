"""What a model must provide to be tuned, chosen and saved like the others."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from corpusmill.arrays import FloatArray
from corpusmill.features.block import PartKind
from corpusmill.models.predictors import Predictor
from corpusmill.preprocessing.matrix import Matrix
from corpusmill.targets.target_type import Form

Settings = dict[str, Any]
_MOST_ROWS_TO_TRY_WEIGHTS = 2000
_MOST_QUICK_VALUES = 1_500_000


def _none_by_name(value: Any) -> Any:
    return None if str(value).lower() in ("none", "null") else value


Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Limit = Annotated[Annotated[int, Field(gt=0)] | None, BeforeValidator(_none_by_name)]
ClassWeight = Annotated[Literal["balanced"] | None, BeforeValidator(_none_by_name)]


@dataclass(frozen=True)
class Parameter:
    accepts: Any
    # What is tried by default. The first wins a tie, so the simplest comes first.
    # A function can suit them to the training rows and to the parameters before this one.
    values: Sequence[Any] | Callable[["Examples", Settings], Sequence[Any]] = ()
    # If the best value is the smallest or the largest, one this many times further is tried.
    step: float | None = None


@dataclass(frozen=True)
class Examples:
    """Training rows. Classes are numbered from 0, and each has a member. A label may have none."""

    matrix: Matrix
    truth: FloatArray
    form: Form
    metric: str
    seed: int

    @property
    def answers(self) -> FloatArray:
        """The scores of a perfect model."""
        if self.form != "classes":
            return self.truth.reshape(len(self.truth), -1)
        return np.eye(int(self.truth.max()) + 1)[self.truth.astype(int)]

    @property
    def is_large(self) -> bool:
        """Whether one linear fit takes more than a moment: it reads every value for each class."""
        n_fits = int(self.truth.max()) + 1 if self.form == "classes" and self.truth.max() > 1 else 1
        return bool(self.matrix.values.nnz * n_fits > _MOST_QUICK_VALUES)

    def weights(self, settings: Settings) -> FloatArray:
        """How much each row counts."""
        if self.form != "classes" or settings.get("class_weight") != "balanced":
            return np.ones(len(self.truth))
        sizes = np.bincount(self.truth.astype(int))
        return (len(self.truth) / len(sizes) / sizes)[self.truth.astype(int)]


def _class_weights(examples: Examples, _: Settings) -> list[str | None]:
    """Macro-F1 counts a rare class like a common one, so weighting it up is worth a try."""
    sizes = examples.answers.sum(axis=0)
    is_uneven = examples.form == "classes" and sizes.max() > 1.5 * sizes.min()
    is_quick = len(examples.truth) <= _MOST_ROWS_TO_TRY_WEIGHTS
    return (
        [None, "balanced"] if is_uneven and is_quick and examples.metric == "macro_f1" else [None]
    )


CLASS_WEIGHT = Parameter(ClassWeight, _class_weights)


@dataclass(frozen=True)
class Learner:
    description: str
    forms: tuple[Form, ...]
    fit: Callable[[Examples, Settings], Predictor]
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    # The held-out scores under each of several settings, where they can share their work.
    sweep: Callable[[Examples, Matrix, Sequence[Settings]], Iterator[FloatArray]] | None = None
    # The kinds of raw features that it is given. Texts come as `Matrix.texts`.
    takes: tuple[PartKind, ...] = ("counts", "table", "vectors")
    # Whether it measures lengths, so that unlike blocks must first be put on one footing.
    is_balanced: bool = True

"""The linear layer on top of the encoder, and its loss."""

from typing import Any

import numpy as np
import torch
from torch.nn import functional

from corpusmill.arrays import FloatArray, IntArray
from corpusmill.targets.target_type import Form

# For straying from the classes' shares, so that one without examples still has a finite score.
_ON_INTERCEPTS = 0.05


class Head:
    """It starts as the best model of the frozen vectors, so the first steps spoil no layer.

    That is Kumar and others' "linear probing, then fine-tuning" (ICLR 2022). `answers` are the
    scores of a perfect model, with a row for each of the `vectors`.
    """

    def __init__(self, vectors: FloatArray, answers: FloatArray, form: Form, device: Any) -> None:
        def tensor(values: Any) -> Any:
            return torch.tensor(values, dtype=torch.float32, device=device)

        self._form, self._centre = form, tensor(vectors.mean(axis=0))
        self._spread = float(np.sqrt(vectors.var(axis=0).sum())) or 1.0
        self._mean, self._scale = (0.0, 1.0)
        if form == "number":
            self._mean, self._scale = float(answers.mean()), float(answers.std()) or 1.0
        self._answers = tensor((answers - self._mean) / self._scale)
        shares = (answers.sum(axis=0) + 0.5) / (len(answers) + 1)
        # A rare class counts for more, though not as much as a common one.
        say = answers @ shares**-0.5 if form == "classes" else np.ones(len(answers))
        self._say = tensor(say / say.mean())
        priors = tensor([0.0] if form == "number" else np.log(shares))
        self._weights = tensor(np.zeros((vectors.shape[1], answers.shape[1]))).requires_grad_()
        self._intercepts = priors.clone().requires_grad_()
        self._probe(tensor(vectors), priors)

    @property
    def parameters(self) -> list[Any]:
        return [self._weights, self._intercepts]

    def loss(self, vectors: Any, rows: IntArray) -> Any:
        """Summed over the rows, whose vectors these are."""
        scores = (vectors - self._centre) / self._spread @ self._weights + self._intercepts
        answers = self._answers[rows]
        if self._form == "classes":
            losses = -answers * functional.log_softmax(scores, dim=1)
        elif self._form == "labels":
            losses = functional.binary_cross_entropy_with_logits(scores, answers, reduction="none")
        else:
            losses = (scores - answers) ** 2 / 2
        return losses.sum(dim=1) @ self._say[rows]

    def as_arrays(self) -> tuple[FloatArray, FloatArray]:
        """Weights and intercepts for plain unit vectors, in the answers' own units."""
        weights, intercepts, centre = (
            each.detach().cpu().numpy().astype(float) for each in (*self.parameters, self._centre)
        )
        weights /= self._spread
        return weights * self._scale, (intercepts - centre @ weights) * self._scale + self._mean

    def _probe(self, vectors: Any, priors: Any) -> None:
        solver = torch.optim.LBFGS(self.parameters, max_iter=60, line_search_fn="strong_wolfe")

        def penalised() -> Any:
            solver.zero_grad()
            strayed = _ON_INTERCEPTS * (self._intercepts - priors).square().sum()
            penalty = (self._weights.square().sum() + strayed) / 2
            loss = (self.loss(vectors, np.arange(len(vectors))) + penalty) / len(vectors)
            loss.backward()
            return loss.detach()

        solver.step(penalised)
        solver.zero_grad()

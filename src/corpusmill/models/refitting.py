"""Learns the chosen model again, with its tuned settings, from every labelled document."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corpusmill.features.blocks.neighbours import Neighbourhood
from corpusmill.models.candidates import Candidate, ModelPlan
from corpusmill.models.codebook import as_fitted
from corpusmill.models.fine_tuning.folds import MEMBER, PREPARATION, FoldEncoder, average_encoders
from corpusmill.models.fits import Fit
from corpusmill.models.fitting import Fitted, Member
from corpusmill.models.saved.model import Inputs, Model, SavedModel
from corpusmill.models.tuning import FoldTrainer, PreparedFold
from corpusmill.preprocessing.scaling import Preprocessing, learn_scaling
from corpusmill.preprocessing.split import Fold
from corpusmill.preprocessing.task import Preparation, Task
from corpusmill.progress import track


class Refitter:
    def __init__(
        self, task: Task, preprocessing: Preprocessing, encoders: Sequence[FoldEncoder] = ()
    ) -> None:
        """The fine-tuned `encoders` are averaged, and not trained again."""
        self._encoders = encoders
        everything = np.arange(len(task.truth))
        scaling = learn_scaling(task.features, everything, preprocessing)
        selection = task.select(everything, scaling)
        # A saved model keeps only the terms that it may use, so their columns count from 0.
        self.vocabularies = {
            block: task.features.terms[block].vocabulary.take(weights.columns)
            for block, weights in scaling.weights.items()
        }
        weights = {
            block: replace(own, columns=np.arange(len(own.columns), dtype=np.int32))
            for block, own in scaling.weights.items()
        }
        self._task = replace(task, features=task.features.aligned(self.vocabularies))
        self._fold = PreparedFold(
            Fold(everything, everything[:0]), scaling.updated(weights), selection
        )

    def model(self, fit: Fit) -> Model:
        members = [
            Member(plan.name, *self._refit(plan, own)) for plan, own in track(fit.members, "member")
        ]
        return Model(members, fit.combiner, fit.output_model)

    def _refit(self, plan: ModelPlan, candidate: Candidate) -> tuple[Preparation, Fitted]:
        if plan.name == MEMBER:
            return PREPARATION, average_encoders(self._encoders)
        if plan.fixed:
            return as_fitted(plan.fixed, self._fold.scaling)
        return FoldTrainer(plan, self._task, self._fold).fit(candidate)

    def save(
        self,
        name: str,
        fit: Fit,
        inputs: Inputs,
        around: Neighbourhood | None,
        text_alone: Fit | None,
    ) -> SavedModel:
        model = self.model(fit)
        unlinked = self.model(text_alone) if text_alone and model.needs_links else None
        used = {
            block
            for each in (model, unlinked)
            if each
            for member in each.members
            for block in member.preparation.scaling.weights
        }
        vocabularies = {block: terms for block, terms in self.vocabularies.items() if block in used}
        return SavedModel(
            self._task.target,
            name,
            inputs,
            vocabularies,
            model,
            around,
            unlinked,
        )

"""Learns the chosen model again, with its tuned settings, from every labelled document."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from corpusmill.features.blocks.neighbours import Neighbourhood
from corpusmill.models.candidates import Candidate, ModelPlan
from corpusmill.models.codebook import as_fitted
from corpusmill.models.fine_tuning.folds import MEMBER, PREPARATION, FoldEncoder, average_encoders
from corpusmill.models.fits import Fit
from corpusmill.models.fitting import Fitted, Member
from corpusmill.models.saved.model import Inputs, Model, SavedModel
from corpusmill.models.tuning import FoldTrainer, PreparedFold, ScaledFold
from corpusmill.preprocessing.scaling import Preprocessing, learn_scaling
from corpusmill.preprocessing.split import Fold
from corpusmill.preprocessing.task import Preparation, Task
from corpusmill.progress import track


@dataclass(frozen=True)
class Refitted:
    plan: ModelPlan
    candidate: Candidate
    member: Member


class Refitter:
    def __init__(
        self,
        task: Task,
        preprocessing: Preprocessing,
        encoders: Sequence[FoldEncoder] = (),
        ready: Sequence[Refitted] = (),
    ) -> None:
        """The fine-tuned `encoders` are averaged, and not trained again. Nor is what is `ready`."""
        self._encoders, self._ready = encoders, ready
        rows = np.arange(len(task.truth))
        scaling = learn_scaling(task.features, rows, preprocessing)
        self._task, self._scaling = task, scaling
        prepared = PreparedFold(Fold(rows, rows[:0]), scaling, task.select(rows, scaling))
        self._fold = ScaledFold(task, prepared)

    def members(self, tuned: Sequence[tuple[ModelPlan, Candidate]]) -> list[Refitted]:
        found = []
        for plan, candidate in track(tuned, "member"):
            ready = [
                x
                for x in self._ready
                if not plan.fixed and (x.plan, x.candidate) == (plan, candidate)
            ]
            found += ready or [
                Refitted(plan, candidate, Member(plan.name, *self._refit(plan, candidate)))
            ]
        return found

    def model(self, fit: Fit) -> Model:
        members = [each.member for each in self.members(fit.members)]
        return Model(members, fit.combiner, fit.output_model)

    def _refit(self, plan: ModelPlan, candidate: Candidate) -> tuple[Preparation, Fitted]:
        if plan.name == MEMBER:
            return PREPARATION, average_encoders(self._encoders)
        if plan.fixed:
            return as_fitted(plan.fixed, self._scaling)
        return FoldTrainer(plan, self._fold).fit(candidate)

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
        vocabularies = {
            block: self._task.features.terms[block].vocabulary.take(weights.columns)
            for block, weights in self._scaling.weights.items()
            if block in used
        }
        return SavedModel(
            self._task.target,
            name,
            inputs,
            vocabularies,
            _renumbered(model),
            around,
            unlinked and _renumbered(unlinked),
        )


def _renumbered(model: Model) -> Model:
    """A saved model keeps only the terms that it may use, so their columns count from 0."""
    members = []
    for each in model.members:
        scaling = each.preparation.scaling
        weights = {
            block: replace(own, columns=np.arange(len(own.columns), dtype=np.int32))
            for block, own in scaling.weights.items()
        }
        preparation = replace(each.preparation, scaling=scaling.updated(weights))
        members.append(replace(each, preparation=preparation))
    return replace(model, members=members)

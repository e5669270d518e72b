"""The part of the `neighbours` block that uses labels: the votes of linked training documents."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from corpusmill.arrays import Column, FloatArray, Sparse, divide
from corpusmill.features.graph import Placement

WAYS = {
    "auto": ("linking here", "linked to", "cited with it"),
    "direct": ("linking here", "linked to"),
    "cocitation": ("cited with it",),
}


@dataclass(frozen=True)
class Voters:
    """A fold's training documents. Votes travel one step, so no label comes back to its owner."""

    ids: Column
    # A 1 under each document's class, or its number, standardised.
    answers: FloatArray
    answer_names: list[str]
    relation: str
    kind: Literal["voters"] = "voters"

    def names(self) -> list[str]:
        shares = [*self.answer_names, "any labelled"]
        return [f"{name} among those {way}" for way in WAYS[self.relation] for name in shares]

    def apply(self, placement: Placement) -> Sparse:
        graph = placement.graph
        ballots = np.zeros((len(graph), self.answers.shape[1] + 1))
        ballots[graph.nodes_of(self.ids)] = np.column_stack([self.answers, np.ones(len(self.ids))])
        columns = []
        for way in WAYS[self.relation]:
            if way == "cited with it":
                sums = graph.gather("cocitation", ballots)
            else:
                sums = (graph.links.T if way == "linking here" else graph.links) @ ballots
            sums = sums[placement.nodes]
            # Rounded, or what is left of subtracting a document's own ballot would betray it.
            columns.append(divide(sums, sums[:, -1:]).round(9))
        return sparse.csr_array(np.hstack(columns))

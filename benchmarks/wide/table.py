"""The wide table's rows: four times, each on a small input and on ten times as much."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

HEADER = ["Case", "Documents", "Command", "Script", "Python", "Library", "Growth"]
# On matrices of this size, BLAS is slower with more threads.
FOR_SCRIPTS = {"OPENBLAS_NUM_THREADS": "1"}
# Shorter times are mostly noise, and count as this.
_SHORTEST = 0.1


@dataclass(frozen=True)
class Times:
    """In seconds; NaN where a case has no such thing."""

    # corpusmill's command, and a script that does the same. Each is a whole process.
    command: float
    script: float
    # Calls in a process that has loaded its libraries.
    python: float
    library: float
    # The sum of each step's jobs, by its rule.
    steps: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def median(cls, runs: list["Times"]) -> "Times":
        own = np.median([each.columns for each in runs], axis=0)
        steps = {x: float(np.median([each.steps[x] for each in runs])) for x in runs[0].steps}
        return cls(own[0], own[1], own[2], own[3], steps)

    @property
    def columns(self) -> list[float]:
        return [self.command, self.script, self.python, self.library]


def growth_of(cells: list[str]) -> float:
    return float(cells[-1].partition("×")[0])


def row(name: str, size: int, small: Times, large: Times) -> list[str]:
    cells = [
        "" if np.isnan(first) else f"{_seconds(first)} → {_seconds(second)}"
        for first, second in zip(small.columns, large.columns, strict=True)
    ]
    before, after = ({"command": x.command, "Python": x.python, **x.steps} for x in (small, large))
    growth = {
        part: after[part] / max(seconds, _SHORTEST)
        for part, seconds in before.items()
        if part in after and not np.isnan(seconds)
    }
    worst = max(growth, key=growth.__getitem__)
    return [name, f"{size:,}", *cells, f"{growth[worst]:.1f}× {worst}"]


def _seconds(value: float) -> str:
    return f"{value:.{1 if value >= 1 else 2 if value >= 0.01 else 3}f}"

"""A measurement beside the goal that it is held to."""

from dataclasses import dataclass

from benchmarks.bench import Cost


@dataclass(frozen=True)
class Goal:
    limit: float
    # How to write a value, as a format string.
    unit: str
    is_floor: bool

    def row(self, measure: str, value: float, detail: str) -> list[str]:
        is_met = value >= self.limit if self.is_floor else value <= self.limit
        goal = f"{'≥' if self.is_floor else '≤'} {self.unit.format(self.limit)}"
        return [measure, self.unit.format(value), goal, "yes" if is_met else "**no**", detail]

    def of_times(self, measure: str, ours: Cost, theirs: Cost) -> list[str]:
        """A floor is on how many times faster ours is, and a ceiling on its share of the time."""
        ratio = theirs.seconds / ours.seconds if self.is_floor else ours.seconds / theirs.seconds
        return self.row(measure, ratio, f"{ours.seconds:.1f} s against {theirs.seconds:.1f} s")


HEADER = ["Measure", "Measured", "Goal", "Met", "From"]


def at_least(limit: float, unit: str = "{:.1f}×") -> Goal:
    return Goal(limit, unit, is_floor=True)


def at_most(limit: float, unit: str = "{:.1f}×") -> Goal:
    return Goal(limit, unit, is_floor=False)

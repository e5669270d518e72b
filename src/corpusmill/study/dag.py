"""The study's jobs and their files, as the workflow's rules declare them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any


@dataclass(frozen=True)
class Job:
    rule: str
    wildcards: dict[str, str]
    inputs: list[str]
    outputs: list[str]
    logs: list[str]


def list_jobs(rules: Iterable[Any], target: str) -> list[Job]:
    """Every job that leads to the target file, each after those that it reads from."""
    patterns = [(output, rule) for rule in rules for output in rule.output]
    jobs: list[Job] = []
    made: set[str] = set()

    @cache
    def visit(file: str) -> None:
        if file in made:
            return
        for output, rule in patterns:
            if match := output.match(file):
                job = _job(rule, match.groupdict())
                made.update(job.outputs)
                for each in job.inputs:
                    visit(each)
                jobs.append(job)
                return

    visit(target)
    return jobs


def _job(rule: Any, wildcards: dict[str, str]) -> Job:
    files = rule.expand_input(wildcards)[0], rule.expand_output(wildcards)[0]
    inputs, outputs, logs = (list(map(str, each)) for each in (*files, rule.expand_log(wildcards)))
    return Job(rule.name, wildcards, inputs, outputs, logs)

"""The study's jobs and their files, as the workflow's rules declare them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from corpusmill.workflow.steps import Step


@dataclass(frozen=True)
class Job:
    # Snakemake's own object.
    rule: Any
    wildcards: dict[str, str]
    inputs: list[str]
    outputs: list[str]
    logs: list[str]

    @property
    def step(self) -> Step:
        return self.rule.params.command


def list_jobs(rules: Iterable[Any], target: str) -> list[Job]:
    """Every job that leads to the target file, each after those that it reads from.

    Of two rules that can make a file, the later is taken.
    """
    patterns = [(output, rule) for rule in reversed(list(rules)) for output in rule.output]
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
    return Job(rule, wildcards, inputs, outputs, logs)

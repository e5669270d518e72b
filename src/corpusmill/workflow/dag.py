"""The study's jobs and their files, as the workflow's rules declare them."""

import base64
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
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


def list_jobs(rules: Iterable[Any], target: str, prefix: str = "") -> list[Job]:
    """Every job that leads to the target file, each after those that it reads from.

    Of two rules that can make a file, the later is taken. Paths are without a module's `prefix`.
    """
    patterns = [(output, rule) for rule in reversed(list(rules)) for output in rule.output]
    jobs: list[Job] = []
    made: set[str] = set()

    @cache
    def visit(file: str) -> None:
        if file in made:
            return
        for output, rule in patterns:
            if match := output.match(prefix + file):
                job = _job(rule, match.groupdict(), prefix)
                made.update(job.outputs)
                for each in job.inputs:
                    visit(each)
                jobs.append(job)
                return

    visit(target)
    return jobs


def _job(rule: Any, wildcards: dict[str, str], prefix: str) -> Job:
    files = rule.expand_input(wildcards)[0], rule.expand_output(wildcards)[0]
    inputs, outputs, logs = (
        [str(file).removeprefix(prefix) for file in each]
        for each in (*files, rule.expand_log(wildcards))
    )
    return Job(rule, wildcards, inputs, outputs, logs)


def record_of(output: str) -> Path:
    """Where Snakemake notes the job that made a file."""
    return Path(".snakemake/metadata") / base64.urlsafe_b64encode(os.fsencode(output)).decode()


def forget_jobs(outputs: Iterable[str]) -> None:
    """Without corpusmill's profile, Snakemake would redo whatever another rule made last time."""
    for output in outputs:
        with suppress(OSError):
            record_of(output).unlink()

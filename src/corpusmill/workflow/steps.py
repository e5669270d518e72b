"""The command of a rule: its script, with an option for each wildcard, input and output."""

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpusmill import paths
from corpusmill.workflow.warm import ONE_THREAD

_SCRIPTS = paths.HOME / "scripts"


@dataclass(frozen=True, eq=False)
class Step:
    """Snakemake calls it, as a rule's `params.command`."""

    script: str
    options: dict[str, Path]
    # Whether it spends its cores on processes, with one thread each.
    has_workers: bool = False

    def __call__(self, wildcards: Any, input: Any, output: Any, threads: int) -> str:
        # -P keeps users' files from shadowing a library.
        launcher = [sys.executable, "-P", "-S", str(_SCRIPTS / "launch.py")]
        words = [*launcher, *self.arguments(wildcards, input, output)]
        if self.has_workers and threads > 1:
            limits = (f"{name}={value}" for name, value in ONE_THREAD.items())
            words = ["env", *limits, *words, f"--workers={threads}"]
        return shlex.join(words)

    def arguments(self, wildcards: Any, input: Any, output: Any) -> list[str]:
        words = [str(_SCRIPTS / f"{self.script}.py")]
        words += [
            f"--{name}={value}" for name, value in (*self.options.items(), *wildcards.items())
        ]
        for name, files in (*input.items(), *output.items()):
            if files:
                words += [
                    f"--{name.replace('_', '-')}",
                    *([files] if isinstance(files, str) else files),
                ]
        return list(map(str, words))

"""Sets up studies on the reference corpora, runs them, and measures the runs."""

import argparse
import compileall
import json
import os
import re
import shutil
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd
import psutil
import yaml

from corpusmill import paths


@dataclass(frozen=True)
class Job:
    rule: str
    seconds: float
    # Whether it named a stage or a count, and not only the time, in at least every other note.
    shows_progress: bool

    @classmethod
    def of_log(cls, rule: str, log: str) -> "Job":
        notes = re.findall(r", after [\d:]+\d(.*)", log)
        took = re.search(r"^Took ([\d.]+) s", log, re.MULTILINE)
        return cls(rule, float(took[1]) if took else 0, 2 * sum(map(bool, notes)) >= len(notes) > 0)


# Of all the runs so far.
LONG_JOBS: list[Job] = []


@dataclass(frozen=True)
class Cost:
    seconds: float
    # The peak resident memory of the largest process.
    gigabytes: float
    output: str
    # The processor time of Snakemake's own process, to within a quarter of a second.
    main_seconds: float = 0
    jobs: Sequence[Job] = ()


def measure(
    *command: object,
    cores: int = 2,
    environment: Mapping[str, str] = {},
    python: str = sys.executable,
) -> Cost:
    """Run a Python command on the first so many cores."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    start, peak, main = time.perf_counter(), 0, 0.0
    with tempfile.TemporaryFile("w+") as output:
        process = psutil.Popen(
            [python, *map(str, command)],
            stdout=output,
            env={**os.environ, **environment},
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        while True:
            try:
                status = process.wait(0.25)
                break
            except psutil.TimeoutExpired:
                children = process.children(recursive=True)
                peak = max(peak, *map(_high_water_mark, [process, *children]))
                main = max([main, *map(_processor_time, children[:1])])
        if status:
            raise SystemExit(f"Failed: {command}")
        output.seek(0)
        return Cost(time.perf_counter() - start, peak / 1e6, output.read(), main)


def in_turn(runs: int, *sides: Callable[[], Cost]) -> list[Cost]:
    """Each side's median run. They take turns, so that a slow spell of the machine hits all."""
    costs = zip(*([side() for side in sides] for _ in range(runs)), strict=True)
    return [sorted(own, key=lambda cost: cost.seconds)[runs // 2] for own in costs]


def _processor_time(process: psutil.Process) -> float:
    try:
        return float(sum(process.cpu_times()[:2]))
    except psutil.NoSuchProcess:
        return 0


def _high_water_mark(process: psutil.Process) -> int:
    try:
        lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    except OSError:
        return 0
    return next((int(line.split()[1]) for line in lines if line.startswith("VmHWM")), 0)


@dataclass(frozen=True)
class Study:
    folder: Path

    def run(self, *options: str, cores: int = 2) -> Cost:
        start, logs = time.time(), self.folder / paths.LOGS
        cost = measure(
            "-m", "corpusmill", "run", self.folder, "--cores", cores, *options, cores=cores
        )
        jobs = [
            Job.of_log(log.relative_to(logs).parts[0].removesuffix(".log"), log.read_text())
            for log in logs.rglob("*.log")
            if log.stat().st_mtime > start
        ]
        LONG_JOBS.extend(job for job in jobs if job.seconds > 10)
        return replace(cost, jobs=jobs)

    def clear(self) -> None:
        for name in (paths.RESULTS, ".snakemake"):
            shutil.rmtree(self.folder / name, ignore_errors=True)

    def run_cold(self, cores: int = 2) -> Cost:
        self.clear()
        return self.run(cores=cores)

    def configured(self, **sections: Any) -> "Study":
        """With these sections of its config replaced."""
        path = self.folder / paths.CONFIG
        path.write_text(
            yaml.safe_dump(yaml.safe_load(path.read_text()) | sections, sort_keys=False)
        )
        return self

    def result(self, name: str) -> Path:
        """The one result that a pattern names."""
        [path] = (self.folder / paths.RESULTS).glob(name)
        return path

    def json(self, name: str) -> Any:
        return json.loads(self.result(name).read_text(encoding="utf-8"))

    def model(self, name: str | None = None) -> Any:
        """A model's entry in metrics.json; the chosen one's by default."""
        metrics = self.json("targets/*/metrics.json")
        return metrics["models"][name or metrics["chosen"]]

    def findings(self, code: str) -> list[Any]:
        return [finding for finding in self.json("findings.json") if finding["code"] == code]


class Bench:
    def __init__(
        self, description: str | None, seeds: int | None = None, parts: Sequence[str] = ()
    ) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument(
            "--shared",
            type=Path,
            default=Path("../shared"),
            help="the folder that holds corpora/ and baseline/",
        )
        parser.add_argument(
            "--work",
            type=Path,
            default=Path(tempfile.gettempdir()) / "corpusmill-benchmarks",
            help="where to unpack and run",
        )
        parser.add_argument(
            "--peer-python",
            default=sys.executable,
            help="a Python that has PyTorch and sentence-transformers",
        )
        parser.add_argument(
            "--runs", type=int, default=3, help="how many runs a time is the median of"
        )
        if parts:
            parser.add_argument("--only", nargs="+", choices=parts, help="the parts to run")
        if seeds:
            parser.add_argument("--seeds", type=int, default=seeds, help="how often to repeat it")
        options = parser.parse_args()
        compileall.compile_dir(Path(paths.__file__).parent, quiet=1)  # as pip has for the peers
        self.seeds: int = getattr(options, "seeds", 1)
        self.only: Sequence[str] = getattr(options, "only", None) or parts
        self.runs: int = options.runs
        self.peer_python: str = options.peer_python
        self.shared: Path = options.shared.absolute()
        self.work: Path = options.work.absolute()

    def corpus(self, name: str) -> Path:
        folder = self.work / "corpora" / name
        if not folder.exists():
            with tarfile.open(self.shared / "corpora" / f"{name}.tar.xz") as archive:
                archive.extractall(folder.parent, filter="data")
        return folder

    def labels(self, corpus: str) -> pd.DataFrame:
        return pd.read_csv(self.corpus(corpus) / "labels.csv", dtype=str, keep_default_na=False)

    def study(
        self,
        corpus: str,
        example: str | None = None,
        sheet: pd.DataFrame | None = None,
        **sections: Any,
    ) -> Study:
        """A cold study from config/examples/, with any sections or the label sheet replaced."""
        name = example or corpus
        config = yaml.safe_load((paths.HOME / f"config/examples/{name}.yaml").read_text())
        study = self.of_config(
            name + "-varied" * bool(sections or sheet is not None), config | sections
        )
        for entry in self.corpus(corpus).iterdir():
            if entry.name == "labels.csv" and sheet is not None:
                sheet.to_csv(study.folder / entry.name, index=False)
            else:
                (study.folder / entry.name).symlink_to(entry)
        return study

    def invented(self, documents: Path, labels: Path) -> Study:
        sources = {"documents": {"path": str(documents)}, "labels": {"path": str(labels)}}
        return self.of_config("invented", sources | {"targets": {"label": {}}})

    def of_table(self, table: pd.DataFrame, name: str = "table", **sections: Any) -> Study:
        sources = {"documents": {"path": "labels.csv"}, "labels": {"path": "labels.csv"}}
        study = self.of_config(name, sources | {"targets": {"label": {}}} | sections)
        table.to_csv(study.folder / "labels.csv", index=False)
        return study

    def of_config(self, name: str, config: dict[str, Any]) -> Study:
        folder = self.work / "studies" / name
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "config").mkdir(parents=True)
        (folder / paths.CONFIG).write_text(yaml.safe_dump(config, sort_keys=False))
        return Study(folder)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, each row as soon as it is measured."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)

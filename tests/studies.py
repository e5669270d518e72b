"""Small invented studies, and two ways to run them."""

import contextlib
import csv
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import yaml

from benchmarks.in_process import run_in_process
from corpusmill import paths
from corpusmill.study_config.reading import read_config
from corpusmill.workflow.validate_inputs import validate_inputs

TOPICS = {
    "cats": ["purr", "whiskers", "kitten", "meow"],
    "dogs": ["bark", "fetch", "puppy", "leash"],
    "fish": ["fins", "bubbles", "tank", "gills"],
}
FILLER = [f"{a}{b}{c}" for a in "bdklmnst" for b in "aeiou" for c in ("n", "r", "sk")]
BASE = {
    "documents": {"path": "pages"},
    "labels": {"path": "labels.csv"},
    "targets": {"label": {"kind": "class"}},
    "features": {"use": ["statistics", "words"]},
    "models": ["naive_bayes"],
    "report": "brief",
}


def invent_rows(count, start=0):
    """Rows with a text, and a class, a scale and a number that the text gives away with noise."""
    rows = []
    for number in range(start, start + count):
        chance = random.Random(number)
        label, stars = list(TOPICS)[number % 3], chance.randint(1, 4)
        words = chance.choices(FILLER, k=20) + chance.choices(TOPICS[label], k=3)
        words += chance.choices(TOPICS[chance.choice(list(TOPICS))], k=1) + ["great"] * (stars - 1)
        chance.shuffle(words)
        rows.append(
            {
                "id": f"{number:03}.html",
                "text": " ".join(words),
                "label": label,
                "stars": stars,
                "price": round(100 * stars + chance.gauss(0, 10), 2),
                "part": "test" if number % 4 == 0 else "train",
                "author": f"author {number // 6}",
            }
        )
    return rows


def write_sheet(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def write_pages(folder, rows):
    folder.mkdir(parents=True, exist_ok=True)
    for row in rows:
        page = f"<html><body><p>{row['text']}</p>{'<img src=x>' * row.get('stars', 0)}"
        (folder / row["id"]).write_text(page, encoding="utf-8")


def configure(study, **sections):
    """Write the base config with some sections replaced. None removes one."""
    (study / "config").mkdir(parents=True, exist_ok=True)
    config = {key: value for key, value in (BASE | sections).items() if value is not None}
    (study / paths.CONFIG).write_text(yaml.safe_dump(config, sort_keys=False), encoding="utf-8")


def make_study(study, rows=None, unlabelled=6, **sections):
    rows = rows or invent_rows(60)
    write_pages(study / "pages", rows + invent_rows(unlabelled, start=900))
    write_sheet(study / "labels.csv", rows)
    configure(study, **sections)
    return study


def check(study):
    """Do start-up's checks alone."""
    with contextlib.chdir(study):
        return validate_inputs(*read_config([paths.CONFIG]))


def run_steps(study):
    run_in_process(study)
    return Outcome(study)


def cold_files(study):
    """The results of the same inputs in a fresh folder."""
    with tempfile.TemporaryDirectory() as folder:
        unwanted = shutil.ignore_patterns("results", ".snakemake")
        return run_steps(shutil.copytree(study, Path(folder, "cold"), ignore=unwanted)).files()


def clone_workflow(folder, monkeypatch):
    """A copy of the code that commands will run from now on."""
    for name in ("src", "scripts", "workflow", "resources", "profiles"):
        shutil.copytree(paths.HOME / name, folder / name)
    shutil.copy(paths.HOME / "Snakefile", folder)
    monkeypatch.setenv("PYTHONPATH", str(folder / "src"))
    return folder / "src/corpusmill"


def shift_times(folder, seconds):
    for path in filter(Path.is_file, folder.rglob("*")):
        os.utime(path, (path.stat().st_mtime + seconds,) * 2)


def snapshot(folder):
    """The bytes of every file outside the cache, the logs and Snakemake's folder."""
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    own = {"work", "logs", ".snakemake"}
    return {str(name): (folder / name).read_bytes() for name in names if own.isdisjoint(name.parts)}


def command(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", *map(str, arguments)], capture_output=True, text=True, **options
    )


def refusal(*arguments):
    """The one message with which the command refuses, under a cap of 2 GB.

    A cap on processor time ends a command that would hang.
    """

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    done = command("corpusmill", *arguments, preexec_fn=cap)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 2), done.stderr
    return done.stderr


def run_snakemake(study, *options):
    """Run the real workflow, and return the log of each job that ran, as rule/wildcards."""
    logs = study / paths.LOGS
    before = {log: log.stat().st_mtime_ns for log in logs.rglob("*.log")}
    done = command("snakemake", "--cores", 2, "--directory", study, *options, cwd=paths.HOME)
    assert done.returncode == 0, done.stderr
    ran = [log for log in logs.rglob("*.log") if log.stat().st_mtime_ns != before.get(log)]
    return sorted(log.relative_to(logs).with_suffix("").as_posix() for log in ran)


class Outcome:
    def __init__(self, study):
        self.folder = Path(study) / paths.RESULTS

    def table(self, name):
        return pd.read_parquet(self.folder / f"{name}.parquet")

    def json(self, name):
        return json.loads((self.folder / f"{name}.json").read_text(encoding="utf-8"))

    def metrics(self, target="label"):
        return self.json(f"targets/{target}/metrics")

    def score(self, metric, target="label", model=None):
        metrics = self.metrics(target)
        return metrics["models"][model or metrics["chosen"]]["test"][metric]

    def findings(self, code):
        return [finding for finding in self.json("findings") if finding["code"] == code]

    @property
    def report(self):
        return (self.folder / "report.html").read_text(encoding="utf-8")

    def files(self):
        """The bytes of every result, by name."""
        names = (path.relative_to(self.folder) for path in self.folder.rglob("*") if path.is_file())
        public = (name for name in names if name.parts[0] not in ("work", "logs", "kept"))
        return {str(n): (self.folder / n).read_bytes() for n in public if n.name[0] != "."}

"""Any history of edits, copies, dry runs and damage ends in a cold run's results, or a refusal."""

import os
import random
import re
import shutil

import pytest
from studies import (
    Outcome,
    cold_files,
    command,
    configure,
    invent_rows,
    make_study,
    shift_times,
    snapshot,
    write_pages,
    write_sheet,
)

N_HISTORIES = int(os.environ.get("HISTORIES", "3"))
EDITS = ("add", "edit", "relabel", "unlabel", "rename", "delete", "setting")
EVENTS = (
    *("copy", "times_ahead", "times_back", "dry_run", "partial_run", "failed_run"),
    *("cut", "type", "replace", "remove", "own_file", "damage_cache", "lose_cache"),
)


class History:
    def __init__(self, folder, seed):
        self.chance, self.rows = random.Random(seed), invent_rows(50)
        self.folder, self.study = folder, make_study(folder / "study", self.rows, 0, report="full")
        # What the user has written, and what each file of the results or the cache has ever held.
        self.written, self.earlier = set(), {}
        self.settings = {"report": "full"}

    def run(self, *options):
        return command("corpusmill", "run", self.study, *options)

    def change(self, change):
        chance, rows = self.chance, self.rows
        row = chance.choice(rows)
        if change in ("rename", "delete"):
            (self.study / "pages" / row["id"]).unlink()
            rows.remove(row)
        if change in ("add", "rename"):
            new = row if change == "rename" else invent_rows(1, chance.randrange(100, 10**6))[0]
            label = chance.choice([new["label"], ""])
            rows.append(new | {"id": f"{chance.random()}.html", "label": label})
        if change == "setting":
            self.settings = {
                "seed": chance.randrange(3),
                "report": chance.choice(["full", "brief"]),
                "selection": {"k": chance.randrange(30, 33)},
            }
        row |= {
            "edit": {"text": row["text"] + " purr"},
            "relabel": {"label": "dogs"},
            "unlabel": {"label": ""},
        }.get(change, {})
        write_pages(self.study / "pages", rows)
        write_sheet(self.study / "labels.csv", rows)
        configure(self.study, **self.settings)

    def copy(self):
        place = self.folder / f"copy {self.chance.random()}"
        self.study = shutil.copytree(self.study, place, copy_function=shutil.copy)

    def times_ahead(self):
        shift_times(self.study / self.chance.choice(["", "results"]), 3600)

    def times_back(self):
        shift_times(self.study / self.chance.choice(["", "results"]), -3600)

    def dry_run(self):
        before = snapshot(self.study)
        assert self.run("--dry-run").returncode in (0, 2)
        assert snapshot(self.study) == before

    def partial_run(self):
        step = self.chance.choice(["split_documents", "scale_features", "evaluate_models"])
        assert self.run("--until", step).returncode in (0, 2)

    def failed_run(self):
        before = snapshot(self.study / "results")
        configure(self.study, features={"use": ["words"], "words": {"min_documents": 500}})
        assert self.run().returncode == 2
        assert snapshot(self.study / "results") == before
        configure(self.study, **self.settings)

    def result(self):
        """One that the user has not written to already."""
        files = Outcome(self.study).files()
        name = self.chance.choice(sorted(n for n in files if files[n] not in self.written))
        return self.study / "results" / name

    def write(self, path, content):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        self.written.add(content)

    def cut(self):
        path = self.result()
        self.write(path, path.read_bytes()[: path.stat().st_size // 2])

    def type(self):
        sheets = sorted(self.study.glob("results/targets/*/*.csv"))
        unwritten = [path for path in sheets if path.read_bytes() not in self.written]
        path = self.chance.choice([*unwritten, self.result()])
        self.write(path, path.read_bytes() + f"my note {self.chance.random()}\n".encode())

    def replace(self):
        """Put back what some files of the results and the cache held at an earlier time."""
        for name in self.chance.sample(sorted(self.earlier), 15):
            path = self.study / name
            if path.is_file() and path.read_bytes() not in self.written:
                path.write_bytes(self.chance.choice(self.earlier[name]))

    def remove(self):
        self.result().unlink()

    def own_file(self):
        folder = self.chance.choice(["", "figures", "tables", "targets"])
        name = f"mine {self.chance.random()}.csv"
        self.write(self.study / "results" / folder / name, name.encode())

    def damage_cache(self):
        files = sorted(filter(os.path.isfile, self.study.glob("results/work/**/*")))
        for path in self.chance.sample(files, min(3, len(files))):
            path.write_bytes(path.read_bytes()[: self.chance.randrange(200)])

    def lose_cache(self):
        shutil.rmtree(self.study / self.chance.choice(["results/work", ".snakemake"]), True)

    def finish(self):
        """Run, and do as any refusal says."""
        while (done := self.run()).returncode:
            refused = re.match(r"(\S+) has been edited, .*\nMove it .*\n$", done.stderr)
            assert done.returncode == 2 and refused, done.stderr
            (self.study / refused[1]).rename(self.study / f"moved {self.chance.random()}")
        files = Outcome(self.study).files()
        assert {n: files[n] for n in files if "mine " not in n} == cold_files(self.study)
        assert self.written <= set(snapshot(self.study).values())
        for path in filter(os.path.isfile, self.study.glob("results/**/*")):
            self.earlier.setdefault(path.relative_to(self.study), []).append(path.read_bytes())


@pytest.mark.parametrize("seed", range(N_HISTORIES))
def test_any_history_ends_in_the_results_of_a_cold_run_and_loses_nothing(tmp_path, seed):
    history = History(tmp_path, seed)
    history.finish()
    events = history.chance.sample(EVENTS, len(EVENTS))
    for start in range(3):
        steps = history.chance.choices(EDITS, k=4) + events[start::3]
        history.chance.shuffle(steps)
        print(steps)
        for step in steps:
            history.change(step) if step in EDITS else getattr(history, step)()
        history.finish()

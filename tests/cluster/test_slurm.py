"""Run by `make test-cluster`, which starts a SLURM of its own."""

import shutil
import subprocess
import sys
import time

from studies import Outcome, command

# This SLURM keeps no accounts, and there is no reason to poll it gently.
OPTIONS = [
    *("--profile", "slurm", "--slurm-status-command", "squeue", "--slurm-no-account"),
    *("--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1"),
]


def running_jobs():
    listing = ["squeue", "--noheader", "--states", "running", "--format", "%i"]
    return subprocess.run(listing, capture_output=True, text=True, check=True).stdout.split()


def test_a_cancelled_run_resumes_and_equals_the_local_run(tmp_path):
    local = tmp_path / "local"
    command("corpusmill", "init", local, "--example", "profiles", check=True)
    cluster = shutil.copytree(local, tmp_path / "cluster")
    command("corpusmill", "run", local, check=True)

    arguments = ["corpusmill", "run", str(cluster), *OPTIONS, "--retries", "0"]
    first = subprocess.Popen([sys.executable, "-m", *arguments])
    while not ((cluster / "results/logs/fit_model").exists() and (jobs := running_jobs())):
        assert first.poll() is None, "the run ended before a model was fitted"
        time.sleep(0.2)
    subprocess.run(["scancel", *jobs], check=True)
    assert first.wait() == 1
    assert not (cluster / "results/report.html").exists()

    second = command(*arguments)
    assert second.returncode == 0, second.stderr
    assert "SLURM jobid" in second.stderr
    assert "rule extract_features" not in second.stderr
    assert Outcome(cluster).files() == Outcome(local).files()

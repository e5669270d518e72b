import sys

import pytest
from studies import Outcome, command, make_study

SPY = """
import os, sys
import pyarrow, scipy.linalg, sklearn, threadpoolctl

def blas(document):
    return max(pool["num_threads"] for pool in threadpoolctl.threadpool_info())

def arrow(document):
    return max(pyarrow.cpu_count(), pyarrow.io_thread_count())

def rust(document):
    return int(os.environ["RAYON_NUM_THREADS"])

def is_warm(document):
    return "corpusmill.workflow.warm" in sys.orig_argv
"""
LIBRARIES = ("blas", "arrow", "rust")


@pytest.mark.parametrize("threads", [1, 2])
def test_a_job_has_as_many_threads_as_snakemake_gave_it(tmp_path, threads):
    declared = {name: {"python": f"spy.py:{name}"} for name in (*LIBRARIES, "is_warm")}
    study = make_study(tmp_path, features={"declared": declared})
    (study / "spy.py").write_text(SPY)
    options = ["--set-threads", f"extract_features={threads}", "--until", "tabulate_features"]
    done = command("corpusmill", "run", study, "--cores", 2, *options)
    assert done.returncode == 0, done.stderr
    seen = Outcome(study).table("features")
    assert {name: seen[name].max() for name in LIBRARIES} == dict.fromkeys(LIBRARIES, threads)
    assert set(seen["is_warm"]) == {threads == 1 and sys.platform == "linux"}

import re

import networkx as nx
import yaml
from needs import need_encoder, need_pytorch
from studies import command, invent_rows, make_study

from corpusmill import paths
from corpusmill.encoders.catalogue import ENGLISH


def test_a_gpu_that_is_asked_for_goes_to_the_fine_tuning_alone(tmp_path):
    need_encoder(ENGLISH)
    need_pytorch()
    study = make_study(tmp_path, effort="fine_tuned", models=None)
    options = ("--dry-run", "--set-resources", "fine_tune:gpu=1")
    jobs = command("corpusmill", "run", study, *options, check=True).stdout.split("\nrule ")
    assert [job.partition(":")[0] for job in jobs[1:] if "gpu=1" in job] == ["fine_tune"] * 5


def test_no_step_stands_between_two_of_one_slurm_group(tmp_path):
    """Such a step would wait for the submission that waits for it."""
    need_encoder(ENGLISH)
    need_pytorch()
    rows = [row | {"coder": name} for row in invent_rows(30) for name in "AB"]
    targets = {"label": {}, "topic": {"classes": ["pets", "wildlife"]}}
    study = make_study(
        tmp_path, rows, 60, targets=targets, effort="fine_tuned", models=None, report="full"
    )
    dot = command(
        "snakemake", "--directory", study, "--rulegraph", cwd=paths.HOME, check=True
    ).stdout
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    assert {"measure_agreement", "fit_codebook", "apply_codebook", "fine_tune"} <= set(
        names.values()
    )
    profile = yaml.safe_load((paths.HOME / "profiles/slurm/config.yaml").read_text())
    groups = dict(entry.split("=") for entry in profile["groups"])
    edges = [
        [groups.get(names[end], names[end]) for end in edge]
        for edge in re.findall(r"(\d+) -> (\d+)", dot)
    ]
    assert list(nx.simple_cycles(nx.DiGraph((a, b) for a, b in edges if a != b))) == []

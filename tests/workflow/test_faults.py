import gzip
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time

import pytest
from needs import need
from studies import (
    Outcome,
    command,
    invent_rows,
    make_study,
    run_snakemake,
    run_steps,
)

from corpusmill.errors import UserError


def test_a_run_killed_at_ten_moments_resumes_to_the_same_results(tmp_path):
    source = make_study(tmp_path / "source", report="brief")
    undisturbed = shutil.copytree(source, tmp_path / "undisturbed")
    n_jobs = len(run_snakemake(undisturbed))
    for moment in range(10):
        study = shutil.copytree(source, tmp_path / str(moment))
        run = subprocess.Popen(
            [sys.executable, "-m", "corpusmill", "run", study], start_new_session=True
        )
        # The first moment is in start-up; each later one is as a further job opens its log.
        while (
            not (study / "results").exists()
            or len(list(study.glob("results/logs/**/*.log"))) < moment * n_jobs // 10
        ):
            assert run.poll() is None
            time.sleep(0.005)
        time.sleep(random.Random(moment).random() / 20)
        # Every other time only the run's own process is killed.
        (os.killpg if moment % 2 else os.kill)(run.pid, signal.SIGKILL)
        assert run.wait() == -signal.SIGKILL
        done = command("corpusmill", "run", study)
        assert done.returncode == 0, done.stderr
        assert Outcome(study).files() == Outcome(undisturbed).files()


def test_damaged_and_lost_cache_files_are_made_again(tmp_path):
    study = make_study(tmp_path)
    run_snakemake(study)
    before, work = Outcome(study).files(), study / "results/work"
    content = (work / "labelled/block-words.zip").read_bytes()
    (work / "labelled/block-words.zip").write_bytes(content[:900] + b"rot" + content[903:])
    for name in (
        "digests.zip",
        "places.arrow",
        "stamps/split.json",
        "shards/unlabelled-00001/scored.zip",
        "staged/targets/label/model",
        "staged/predictions.csv",
    ):
        (work / name).write_bytes((work / name).read_bytes()[:40])
    (work / "shards/unlabelled-00001/block-words.zip").unlink()
    run_snakemake(study)
    assert Outcome(study).files() == before
    (work / "outputs.json").write_text("{")
    assert "extract_features/labelled-00001" in run_snakemake(study)
    assert Outcome(study).files() == before


@pytest.mark.parametrize("room", ["60k", "400k"])
def test_a_full_disk_is_named_and_the_same_command_resumes(tmp_path, room):
    need(
        subprocess.run(
            "unshare --map-root-user --mount true", shell=True, capture_output=True
        ).returncode
        == 0,
        "no mount namespaces",
    )
    source = make_study(tmp_path / "source")
    script = f"""
        mkdir disk && mount -t tmpfs -o size={room} tmpfs disk
        ln -s ../disk source/results
        "$0" -m corpusmill run source 2> first.txt; echo $? >> first.txt
        mount -o remount,size=50m disk
        "$0" -m corpusmill run source && rm source/results && cp -r disk source/results
    """
    subprocess.run(
        ["unshare", "--map-root-user", "--mount", "sh", "-c", script, sys.executable],
        cwd=tmp_path,
        check=True,
    )
    message = (tmp_path / "first.txt").read_text()
    assert "Make room" in message
    assert message.endswith("\n1\n")
    assert Outcome(source).files() == run_steps(make_study(tmp_path / "cold")).files()


def test_bombs_fail_or_are_read_in_two_gigabytes_and_harm_no_other_document(tmp_path):
    features = {"declared": {"slow": {"pattern": "(x+)+y"}, "divs": {"count": "div"}}}
    study = make_study(tmp_path / "study", features=features)
    expected = run_steps(shutil.copytree(study, tmp_path / "clean")).table("predictions")
    (study / "pages/bomb.html.gz").write_bytes(gzip.compress(b" " * 20_000_000) * 100)
    (study / "pages/deep.html").write_text("<div>" * 100_000 + "bottom")
    (study / "pages/slow.txt").write_text("x" * 80)
    cap = (2 * 1024**3,) * 2
    done = command(
        "corpusmill", "run", study, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, cap)
    )
    assert done.returncode == 0, done.stderr
    outcome = Outcome(study)
    assert outcome.table("documents")["status"].tolist()[-3:] == ["failed", "ok", "failed"]
    assert outcome.table("features").iloc[-1][["divs", "word_count"]].tolist() == [100_000, 1]
    assert outcome.table("predictions")[:-1].equals(expected)


def test_a_run_stops_if_over_half_of_the_documents_fail(tmp_path):
    study = make_study(tmp_path, invent_rows(12), 0)
    for number in range(13):
        (study / f"pages/link{number}.html").symlink_to("nowhere")
    with pytest.raises(UserError, match="13 of 25 documents could not be read"):
        run_steps(study)

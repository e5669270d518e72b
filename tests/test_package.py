import os
import subprocess
import sys
import zipfile

from studies import Outcome, command, make_study

from corpusmill.paths import HOME


def test_the_wheel_runs_a_study_without_the_clone(tmp_path):
    built = command("hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=HOME)
    assert built.returncode == 0, built.stderr
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    assert command("corpusmill", "init", "demo", "--example", "profiles", **options).returncode == 0
    done = command(
        "corpusmill", "run", make_study(tmp_path / "study"), "--printshellcmds", **options
    )
    assert done.returncode == 0, done.stderr
    assert str(tmp_path / "site/corpusmill/bundled/scripts") in done.stderr
    assert Outcome(tmp_path / "study").score("accuracy") > 0.6


def test_start_up_and_help_load_no_heavy_library():
    code = "import sys, corpusmill.cli, corpusmill.workflow.hooks; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"sklearn", "pandas", "matplotlib", "scipy.linalg"} & set(loaded)

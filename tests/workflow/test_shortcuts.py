"""Work that is shared, or spread over cores, gives what the plain way does."""

import json

import pytest
from studies import Outcome, cold_files, command, invent_rows, make_study, run_steps

import corpusmill
from corpusmill import paths
from corpusmill.io.bundle import read_bundle
from corpusmill.models import fits, learner
from corpusmill.models.fits import Fit
from corpusmill.workflow.plan import Plan


def results_of(study):
    run_steps(study)
    return Outcome(study).files()


def test_a_large_plain_model_is_untuned_and_is_taken_from_the_stack(tmp_path, monkeypatch):
    def run(name):
        study = make_study(tmp_path / name, invent_rows(60), models="auto")
        return results_of(study), read_bundle(study / paths.fit("label", "1", "svm"), Fit).tried

    small, tried = run("small")
    assert len(tried) > 1 and b"not tuned" not in small["methods.md"]
    monkeypatch.setattr(learner, "_MOST_QUICK_VALUES", 0)
    twins, twin_of = [], fits.twin_of
    monkeypatch.setattr(fits, "twin_of", lambda *given: twins.append(twin_of(*given)) or twins[-1])
    shared, [(candidate, _)] = run("shared")
    assert candidate.settings == {"C": 1, "class_weight": "balanced"}
    assert b"not tuned" in shared["methods.md"]
    assert [each.plan.name for each in twins if each] == ["svm"]
    monkeypatch.setattr(fits, "twin_of", lambda *_: None)
    assert run("alone")[0] == shared


def test_members_that_were_refitted_apart_give_the_same_saved_model(tmp_path, monkeypatch):
    apart = make_study(tmp_path / "apart", invent_rows(60), models=["stack"])
    expected = results_of(apart)
    assert (apart / paths.refitted_members("label", "words")).exists()
    monkeypatch.setattr(Plan, "refitted_members", lambda *_: [])
    assert results_of(make_study(tmp_path / "whole", invent_rows(60), models=["stack"])) == expected


def test_folds_and_figures_on_several_cores_give_the_same_bytes(tmp_path):
    sections = {"models": ["stack"], "selection": {"k": 20}, "report": "full"}
    study = make_study(tmp_path, invent_rows(60), **sections)
    done = command("corpusmill", "run", study, "--cores", 2, "--printshellcmds")
    assert done.returncode == 0, done.stderr
    lines = [each for each in done.stderr.splitlines() if "--workers=2" in each]
    for script in ("select_features", "select_for_pairs", "fit_members", "write_report"):
        assert any(f"{script}.py" in line for line in lines), script
    assert Outcome(study).files() == cold_files(study)


def test_the_cache_of_another_version_is_not_read(tmp_path):
    run_steps(study := make_study(tmp_path))
    plan = json.loads((study / paths.PLAN).read_text())
    (study / paths.PLAN).write_text(json.dumps(plan | {"cache_format": 1}))
    with pytest.raises(corpusmill.UserError, match="Run the study first"):
        corpusmill.Study(study).texts()
    assert len(corpusmill.Study(study).find("kitten").table)

import pandas as pd
import pytest
from studies import Outcome, command

from corpusmill.example.pages import write_page
from corpusmill.example.profiles import invent_profiles


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    study = tmp_path_factory.mktemp("example") / "team's data"
    assert command("corpusmill", "init", study, "--example", "profiles").returncode == 0
    done = command("corpusmill", "run", study)
    assert done.returncode == 0, done.stderr
    return Outcome(study), done.stdout


def test_all_19_features_equal_the_true_values_on_every_page(example):
    truth = {profile.id: write_page(profile).features for profile in invent_profiles()}
    found = example[0].table("features").set_index("id")[list(truth["profile-001.html"])]
    assert found.shape == (800, 19)
    assert found.astype(object).where(pd.notna(found), None).to_dict("index") == truth


def test_the_split_is_600_to_200(example):
    assert example[0].table("split")["part"].value_counts().to_dict() == {"train": 600, "test": 200}


@pytest.mark.parametrize("target", ["social", "promotion"])
def test_models_are_well_above_the_baseline_and_not_perfect(example, target):
    assert example[0].score("quadratic_kappa", target, "baseline") == 0
    assert 0.6 < example[0].score("quadratic_kappa", target) < 0.99


def test_one_huge_count_does_not_flatten_the_rest(example):
    assert example[0].table("features")["friends"].max() == 90_000_000
    assert example[0].table("scaled")["friends"].median() > 0.2


def test_the_summary_and_report_say_that_the_pages_are_synthetic(example):
    outcome, summary = example
    assert "synthetic" in summary
    assert "synthetic" in outcome.report
    assert summary.strip().endswith("report.html")
    assert (outcome.folder / "tables/social-promotion-test.csv").exists()

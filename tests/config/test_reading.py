import pytest

from corpusmill.errors import UserError
from corpusmill.paths import HOME
from corpusmill.study_config.reading import read_config
from corpusmill.study_config.schema import schema_text

START = "documents: {path: pages}\nlabels: {path: labels.csv}\n"


@pytest.fixture
def read(tmp_path):
    def read(text, **overrides):
        (tmp_path / "config.yaml").write_text(text)
        return read_config([tmp_path / "config.yaml"], overrides)[0]

    return read


def test_classes_keep_their_spelling(read):
    config = read(START + "targets: {a: {classes: [yes, no, 007, 3.10, null]}}")
    assert config.targets["a"].classes == ["yes", "no", "007", "3.10", "null"]


def test_a_blank_key_takes_its_default(read):
    config = read(START + "split:\n  test_size:\nmodels:\ntargets:\n  label:\n")
    assert (config.split.test_size, config.models) == (0.25, None)
    assert config.targets["label"].kind == "class"


@pytest.mark.parametrize("text", ["[tree, {svm: {C: 1}}]", "{tree: , svm: {C: [1]}}"])
def test_models_may_be_a_list_or_a_mapping(read, text):
    assert read(f"{START}models: {text}").models == {"tree": {}, "svm": {"C": ["1"]}}


def test_the_command_line_overrides_the_file(read):
    assert read(START + "seed: 1", seed=2).seed == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "split:\n  test_sise: 1",
            'line 4: split.test_sise is not a known key.\nDid you mean "test_size"',
        ),
        (
            "targets: {a: {kind: ordnal}}",
            'targets.a.kind cannot be "ordnal".\nDid you mean "ordinal"',
        ),
        ("split: {test_size: 25}", 'split.test_size is "25", but it should be less than 1.'),
        ("split: {folds: five}", 'split.folds is "five", but it should be'),
        ("targets: {a: {kind: number, metric: mcc}}", "does not score a target of kind number"),
        ("targets: {a: }\nfeatures: {columns: [A]}", "would give the models the answer"),
        ("features: {declared: {a: {count: p, exists: p}}}", "a.exists does not go with count"),
        ("features: {declared: {a: {pattern: '('}}}", "not a valid regular expression"),
        ("features: {declared: {a: {number: p, bins: [3, 1]}}}", "a.bins must rise"),
        ("features: {use: [word]}", 'Did you mean "words"'),
        ("seed: 1\nseed: 2", "line 4: seed is given twice"),
        ("split: {folds: 3", "line 3: this is not valid YAML"),
        ("targets: [label]", "{label: {kind: class}}"),
    ],
)
def test_a_mistake_names_its_place_cause_and_fix(read, text, message):
    with pytest.raises(UserError) as raised:
        read(START + text)
    assert message in str(raised.value)


def test_an_empty_config_says_what_is_missing(read):
    with pytest.raises(UserError, match="documents is missing"):
        read("")


def test_the_shipped_schema_is_current():
    assert (HOME / "config/schema.json").read_text().strip() == schema_text(), "run `make schema`"


@pytest.mark.parametrize(
    "path", sorted((HOME / "config/examples").glob("*.yaml")), ids=lambda p: p.stem
)
def test_every_example_config_is_valid(path):
    config = read_config([path])[0]
    assert config.targets or config.topics

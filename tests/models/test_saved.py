import json
import zipfile
from pathlib import Path

import pytest

from corpusmill.errors import UserError
from corpusmill.models.saved.components import COMPONENTS
from corpusmill.models.saved.file import read_model, write_model
from corpusmill.models.saved.upgrades import upgrade

MODELS = sorted(Path(__file__).parents[1].glob("fixtures/*/*.model"))
LARGEST = Path(__file__).parents[1] / "fixtures/format-1-stack/label.model"


def manifest_of(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("contents.json"))


def with_manifest(source, manifest, path):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "contents.json" else old.read(name))
    return path


def components(value):
    if isinstance(value, dict | list):
        yield from [value] * (isinstance(value, dict) and "component" in value)
        for each in value.values() if isinstance(value, dict) else value:
            yield from components(each)


def test_the_released_models_hold_every_component():
    found = {
        each["component"] for path in MODELS for each in components(upgrade(manifest_of(path)))
    }
    of_multilabel = {"each_label.v1", "label_blend.v1", "sigmoids.v1", "thresholds.v1"}
    assert COMPONENTS.keys() - found == {
        "placement.v1",
        "texts.v1",
        "kernel.v1",
        "fine_tuned.v1",
        "encoder.v1",
        "uncalibrated.v1",
        *of_multilabel,
    }


@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_an_upgraded_model_is_saved_in_format_4_and_reads_back_the_same(tmp_path, path):
    write_model(tmp_path / "first", read_model(path))
    write_model(tmp_path / "second", read_model(tmp_path / "first"))
    assert manifest_of(tmp_path / "first")["format"] == 4
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


def test_an_unknown_or_missing_key_is_refused_in_every_component(tmp_path):
    manifest = upgrade(manifest_of(LARGEST))
    for each in {each["component"]: each for each in components(manifest)}.values():
        each["surprise"] = 1
        with pytest.raises(UserError, match=f'{each["component"]} has an unknown key, "surprise"'):
            read_model(with_manifest(LARGEST, manifest, tmp_path / "model"))
        del each["surprise"]
        for key in list(each.keys() - {"component"})[:1]:
            value = each.pop(key)
            with pytest.raises(UserError, match=f'lacks the key "{key}"'):
                read_model(with_manifest(LARGEST, manifest, tmp_path / "model"))
            each[key] = value


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_an_unknown_key_at_the_top_is_refused_in_either_format(tmp_path, is_upgraded):
    manifest = upgrade(manifest_of(LARGEST)) if is_upgraded else manifest_of(LARGEST)
    with pytest.raises(UserError, match='unknown key, "surprise"'):
        read_model(with_manifest(LARGEST, manifest | {"surprise": 1}, tmp_path / "model"))


def test_a_component_of_a_later_version_is_refused(tmp_path):
    manifest = upgrade(manifest_of(LARGEST))
    manifest["model"]["target"]["component"] = "target.v9"
    with pytest.raises(UserError, match=r'unknown component, "target\.v9"\.\n.*upgrade'):
        read_model(with_manifest(LARGEST, manifest, tmp_path / "model"))

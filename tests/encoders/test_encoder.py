import json
import shutil

import huggingface_hub
import numpy as np
import pytest
from needs import need_encoder, need_pytorch
from studies import check, make_study

from corpusmill import extras
from corpusmill.encoders import files
from corpusmill.encoders.catalogue import ENGLISH, KNOWN
from corpusmill.encoders.encoder import Encoder, encode_texts, encoder_of
from corpusmill.encoders.settings import settle_encoder
from corpusmill.errors import UserError

MINILM, AS_ONNX = "sentence-transformers/all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2"
START = "The weather was mild that day. " * 80
TEXTS = ["A kitten purrs.", "The cat meows.", "Interest rates rose.", "", "Ünïcode 猫 😀", START]


def settings_of(model, max_tokens=1024):
    need_encoder(model)
    return settle_encoder(model, None, max_tokens)


def test_the_graph_built_from_weights_agrees_with_the_published_onnx_file():
    built, published = (settings_of(model) for model in (MINILM, AS_ONNX))
    assert (built.network, published.network) == ("weights", "onnx")
    cosines = (encode_texts(TEXTS, built, None) * encode_texts(TEXTS, published, None)).sum(axis=1)
    assert cosines.min() > 0.98


def test_each_model_has_its_own_prefix_length_and_revision():
    own, other = settings_of(ENGLISH), settings_of(MINILM)
    assert (own.prefix, own.length, own.revision) == ("query: ", 512, KNOWN[ENGLISH].revision)
    assert (other.prefix, other.length) == ("", 256)
    bare = settle_encoder(ENGLISH, "", 1024)
    assert (
        encode_texts(TEXTS[:1], own, None) == encode_texts([f"query: {TEXTS[0]}"], bare, None)
    ).all()


def test_a_folder_gives_its_pooling_and_prompt_and_a_change_to_it_is_noticed(tmp_path):
    folder = shutil.copytree(settings_of(MINILM).folder, tmp_path / "model")
    (folder / files.POOLING).write_text('{"pooling_mode_cls_token": true}')
    (folder / files.PROMPTS).write_text(
        json.dumps({"prompts": {"a": "about: "}, "default_prompt_name": "a"})
    )
    own = settle_encoder(str(folder), None, 1024)
    assert (own.pooling, own.prefix, own.revision) == ("first", "about: ", None)
    by_mean = own.model_copy(update={"pooling": "mean"})
    assert (
        0.2
        < (encode_texts(TEXTS[:1], own, None) * encode_texts(TEXTS[:1], by_mean, None)).sum()
        < 0.9
    )
    (folder / files.WEIGHTS).write_bytes(b"damaged")
    with pytest.raises(UserError, match="has changed since"):
        own.check()
    with pytest.raises(UserError, match="cannot be loaded"):
        Encoder(own)


def test_a_vector_depends_on_no_other_text_and_no_thread_and_is_computed_once(
    tmp_path, monkeypatch
):
    settings = settings_of(ENGLISH)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    alike = [f"A {word} purrs." for word in ("cat", "lion", "car", "motor", "man")]
    together = encode_texts(TEXTS + alike, settings, tmp_path)[: len(TEXTS)]
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert (np.vstack([encode_texts([text], settings, None) for text in TEXTS]) == together).all()
    assert np.linalg.norm(together, axis=1) == pytest.approx(np.ones(6), abs=1e-5)
    assert together[0] @ together[1] > together[0] @ together[2] + 0.05
    monkeypatch.delattr(Encoder, "encode")
    assert (encode_texts(TEXTS, settings, tmp_path) == together).all()
    assert encode_texts([], settings, tmp_path).shape == (0, 384)


@pytest.mark.parametrize("repeats", [2, 2000])
def test_a_long_text_is_read_throughout_and_within_its_budget(monkeypatch, repeats):
    settings, sizes = settings_of(MINILM, 512), []
    encoder = encoder_of(settings)
    cat, plain = encoder.encode([TEXTS[1], START])
    run = encoder._run
    monkeypatch.setattr(encoder, "_run", lambda ids: sizes.append(ids.shape[1]) or run(ids))
    [mixed] = encoder.encode([START[:1000] * repeats + "Cats meow. " * 120 * repeats])
    assert sizes == [256, 256]
    assert mixed @ cat > plain @ cat + 0.2


def test_a_failed_download_names_the_fix_and_counts_never_asks_the_hub(tmp_path, monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "model_info", offline)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    files.model_folder.cache_clear()
    assert "embeddings" not in check(make_study(tmp_path, features=None)).config.features.blocks
    with pytest.raises(UserError, match=r"(?s)134 MB.*could not be downloaded.*effort to counts"):
        check(make_study(tmp_path, effort="pretrained"))


def test_an_encoder_that_has_been_downloaded_needs_no_network(monkeypatch):
    before = [settings_of(model) for model in (ENGLISH, AS_ONNX)]
    monkeypatch.setattr(huggingface_hub, "model_info", None)
    files.model_folder.cache_clear()
    for each in before:
        assert settle_encoder(each.model, None, 1024) == each
        each.check()


def test_an_encoder_without_an_onnx_file_or_a_tokenizer_json_runs_on_pytorch(tmp_path):
    need_pytorch()
    built = settings_of(MINILM)
    folder = shutil.copytree(built.folder, tmp_path / "model")
    vocabulary = json.loads((folder / files.TOKENIZER).read_bytes())["model"]["vocab"]
    (folder / "vocab.txt").write_text("\n".join(sorted(vocabulary, key=vocabulary.get)))
    (folder / files.TOKENIZER).unlink()
    own = settle_encoder(str(folder), None, 1024)
    assert own.network == "transformers"
    cosines = (encode_texts(TEXTS, own, None) * encode_texts(TEXTS, built, None)).sum(axis=1)
    assert cosines.min() > 0.98


def test_without_pytorch_such_an_encoder_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda _: None)
    (tmp_path / files.WEIGHTS).touch()
    with pytest.raises(UserError, match=r'(?s)needs torch and transformers.*"\.\[fine-tuned\]"'):
        settle_encoder(str(tmp_path), None, 1024)

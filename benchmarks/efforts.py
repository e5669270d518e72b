"""Each effort on short texts beside its peers; the encoder's speed; and few labels or none."""

import json
import os
import time
from collections.abc import Iterator
from statistics import mean
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.accuracy import CLASSED
from benchmarks.bench import Bench, Cost, measure, print_table
from corpusmill.encoders.catalogue import KNOWN, MULTILINGUAL
from corpusmill.encoders.encoder import encode_texts, encoder_of
from corpusmill.encoders.settings import settle_encoder

_SHORT = ("financial-phrasebank", "ag-news", "uk-manifestos", "climate-stance", "dutch-headlines")
_EFFORTS = ("counts", "pretrained", "fine_tuned")
_BESIDE_FINE_TUNED = ("financial-phrasebank", "climate-stance")
NEWS = {
    "Business": "Companies, markets and the economy.",
    "Sci/Tech": "Science, computers and technology.",
    "Sports": "Games, teams and athletes.",
    "World": "International politics, wars and disasters.",
}
_TEXTS_TIMED, _DRAWS, _LABELS_A_CLASS = 1000, 5, 8
# It prints its speed, and saves its vectors.
_BY_SENTENCE_TRANSFORMERS = """
import json, sys, time, numpy, sentence_transformers
name, prefix, texts, vectors = sys.argv[1:]
model = sentence_transformers.SentenceTransformer(name, device="cpu")
texts, start = json.load(open(texts)), time.perf_counter()
numpy.save(vectors, model.encode([prefix + text for text in texts], normalize_embeddings=True))
print(len(texts) / (time.perf_counter() - start))
"""


def _config(**sections: Any) -> dict[str, Any]:
    base = {"documents": {"path": "labels.csv"}, "labels": {}, "targets": {"label": {}}}
    return base | {"split": {"column": "part"}} | sections


def _encoder_peer(bench: Bench, *arguments: object) -> Cost:
    return measure(bench.shared / "baseline/encoder_peers.py", *arguments, python=bench.peer_python)


def accuracy(bench: Bench, fine_tuned: dict[str, tuple[float, float]]) -> Iterator[list[object]]:
    """Notes each corpus's score and seconds at the highest effort in `fine_tuned`."""
    cuts: dict[str, list[float]] = {effort: [] for effort in _EFFORTS}
    for corpus in _SHORT:
        folder, scripts = bench.corpus(corpus), bench.shared / "baseline"
        model = ["--model", MULTILINGUAL] * corpus.startswith("dutch")
        peers = [
            measure("-W", "ignore", scripts / "peers.py", "sklearn", folder),
            measure("-W", "ignore", scripts / "peers.py", "fasttext", folder),
            _encoder_peer(bench, "frozen", folder, *model),
        ]
        theirs = [(json.loads(each.output)["macro_f1"], each.seconds) for each in peers]
        ours = []
        for effort in _EFFORTS:
            study = bench.study(corpus, "sms-spam", **_config(effort=effort))
            seconds = study.run().seconds
            ours.append((study.model()["test"]["macro_f1"], seconds))
            cuts[effort].append(1 - (1 - ours[-1][0]) / (1 - max(theirs)[0]))
        fine_tuned[corpus] = ours[-1]
        cells = (f"{score:.3f} ({seconds:.0f} s)" for score, seconds in (*ours, *theirs))
        yield [corpus, *cells, *(f"{own[-1]:.0%}" for own in cuts.values())]
    yield ["mean", *[""] * 6, *(f"{mean(own):.0%}" for own in cuts.values())]


def beside_fine_tuning(
    bench: Bench, ours: dict[str, tuple[float, float]]
) -> Iterator[list[object]]:
    for corpus in _BESIDE_FINE_TUNED:
        peer = _encoder_peer(bench, "fine_tuned", bench.corpus(corpus))
        both = (ours[corpus], (json.loads(peer.output)["macro_f1"], peer.seconds))
        cells = (f"{score:.3f} ({seconds:.0f} s)" for score, seconds in both)
        yield [corpus, *cells, f"{peer.seconds / ours[corpus][1]:.1f}×"]


def emotions(bench: Bench) -> Iterator[list[object]]:
    study = bench.study("goemotions", effort="fine_tuned")
    cost, test = study.run(), study.model()["test"]
    scores = (f"{test[metric]:.3f}" for metric in ("micro_f1", "macro_f1"))
    yield ["fine_tuned", *scores, f"{cost.seconds:.0f} s", f"{cost.gigabytes:.1f} GB"]


def other_corpora(bench: Bench) -> Iterator[list[object]]:
    for corpus in CLASSED:
        cells = []
        for effort in _EFFORTS[:2]:
            study = bench.study(corpus, effort=effort)
            seconds = study.run().seconds
            cells.append(f"{study.model()['test']['macro_f1']:.3f} ({seconds:.0f} s)")
        yield [corpus, *cells]


def encoding(bench: Bench) -> Iterator[list[object]]:
    os.environ["OMP_NUM_THREADS"] = "2"
    given, found = bench.work / "texts.json", bench.work / "vectors.npy"
    for model in KNOWN:
        corpus = "dutch-headlines" if model == MULTILINGUAL else "financial-phrasebank"
        texts = bench.labels(corpus)["text"].drop_duplicates()[:_TEXTS_TIMED].tolist()
        given.write_text(json.dumps(texts))
        settings = settle_encoder(model, None, 1024)
        arguments = (_BY_SENTENCE_TRANSFORMERS, model, settings.prefix, given, found)
        theirs = float(measure("-c", *arguments, python=bench.peer_python).output)
        encoder_of(settings)
        start = time.perf_counter()
        vectors = encode_texts(texts, settings, None)
        ours, cosines = (
            len(texts) / (time.perf_counter() - start),
            (vectors * np.load(found)).sum(1),
        )
        yield [
            model.rpartition("/")[2],
            *(f"{ours:.0f}", f"{theirs:.0f}", f"{ours / theirs:.1f}×"),
            *(f"{cosines.mean():.3f}", f"{cosines.min():.3f}"),
        ]


def few_labels(bench: Bench) -> Iterator[list[object]]:
    """All draws share a folder, so that each document is encoded once."""
    table = bench.labels("ag-news")
    train, test = (table[table["part"] == part] for part in ("train", "test"))
    sections = {"targets": {"label": {"classes": NEWS}}, "split": {}, "effort": "pretrained"}
    study = bench.study("ag-news", "sms-spam", table[["id", "text"]], **_config(**sections))

    def scored() -> float:
        study.run()
        predicted = pd.read_parquet(study.result("predictions.parquet")).set_index("id")
        return float((predicted["label_predicted"][test["id"]].array == test["label"]).mean())

    yield ["The codebook alone", f"{scored():.3f}", ""]
    scores = []
    (study.folder / "rounds").mkdir()
    for seed in range(_DRAWS):
        drawn = train.groupby("label").sample(_LABELS_A_CLASS, random_state=seed)
        drawn[["id", "label"]].to_csv(study.folder / "rounds/01.csv", index=False)
        scores.append(scored())
    yield [
        f"And {_LABELS_A_CLASS} labels a class",
        f"{mean(scores):.3f}",
        f"{min(scores):.3f} to {max(scores):.3f}",
    ]


if __name__ == "__main__":
    bench = Bench(__doc__)
    peers = ["scikit-learn", "fastText", "Frozen encoder"]
    fine_tuned: dict[str, tuple[float, float]] = {}
    cuts = [f"Cut by {each}" for each in _EFFORTS]
    print_table(["Corpus", *_EFFORTS, *peers, *cuts], accuracy(bench, fine_tuned))
    print_table(["goemotions", "Micro-F1", "Macro-F1", "Time", "Memory"], emotions(bench))
    print_table(
        ["Corpus", "fine_tuned", "DistilBERT", "Faster"], beside_fine_tuning(bench, fine_tuned)
    )
    print_table(["Corpus", *_EFFORTS[:2]], other_corpora(bench))
    print_table(["ag-news", "Accuracy", "Over the draws"], few_labels(bench))
    print_table(
        ["Encoder", "Texts a second", "sentence-transformers", "Faster", "Mean cosine", "Lowest"],
        encoding(bench),
    )

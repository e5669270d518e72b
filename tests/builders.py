"""Library objects made from plain values."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from corpusmill.corpus.edges import link_matrix
from corpusmill.corpus.listing import Entry
from corpusmill.corpus.parsing import Parsing
from corpusmill.features.extraction import BlockSettings, Extraction, extract
from corpusmill.features.graph import Graph
from corpusmill.features.registry import BLOCKS
from corpusmill.io.items import Item
from corpusmill.preprocessing.matrix import Matrix


def extracted(texts, declared=None, keep=None, drop=None, **word_rules):
    entries = [Entry(f"{n:05}", (Item(f"{n:05}", text=text),)) for n, text in enumerate(texts)]
    blocks = blocks_of(declared={"features": declared or {}}, statistics={}, words=word_rules)
    return extract(entries, Path(), Extraction(Parsing(keep, drop), blocks), fingerprints=True)


def blocks_of(**settings):
    return [
        BlockSettings.of(BLOCKS[name], BLOCKS[name].settings_type(**values))
        for name, values in settings.items()
    ]


def counts_of(terms, row=0):
    counts = zip(terms.vocabulary.to_pylist(), terms.counts[[row]].toarray()[0], strict=True)
    return {term: int(count) for term, count in counts if count}


def matrix_of(values, block="words"):
    values = sparse.csr_array(np.array(values, dtype=float))
    return Matrix(values, {block: values.shape[1]})


def graph_of(size, edges):
    pairs = ((edge[0], edge[1], edge[2] if len(edge) > 2 else 1.0) for edge in edges)
    return Graph(pa.array(map(str, range(size))), link_matrix(pairs, size)[0])

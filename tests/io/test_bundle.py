import json
import zipfile
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse

from corpusmill.arrays import Column, FloatArray, IntArray, Sparse
from corpusmill.io.bundle import checked_value, read_bundle, write_bundle


@dataclass
class Everything:
    odd: IntArray
    by_columns: FloatArray
    empty: IntArray
    words: Column
    counts: Sparse


@pytest.mark.parametrize("mapped", [False, True])
def test_a_bundle_reads_back_as_it_was_written(tmp_path, mapped):
    table, words = np.arange(6.0).reshape(2, 3), pa.array(["é", None, "cat"])
    odd = np.arange(3, dtype=np.int8)
    write_bundle(tmp_path / "a", Everything(odd, table.T, odd[:0], words, sparse.csr_array(table)))
    found = read_bundle(tmp_path / "a", Everything, mapped=mapped)
    assert (found.odd.tolist(), found.empty.tolist()) == ([0, 1, 2], [])
    assert found.by_columns.tolist() == table.T.tolist()
    assert found.words == words
    assert found.counts[[1]].toarray().tolist() == [[3, 4, 5]]
    # NumPy would copy the whole of an array that is not aligned.
    assert found.by_columns.flags.aligned
    assert found.counts.data.flags.aligned


def test_a_matrix_whose_cells_lie_outside_it_is_refused(tmp_path):
    counts = sparse.csr_array(np.eye(2))
    counts.indices[1] = 10**9
    write_bundle(tmp_path / "a", counts, Sparse)
    with zipfile.ZipFile(tmp_path / "a") as archive, pytest.raises(ValueError, match="must be <"):
        checked_value(archive, Sparse, json.loads(archive.read("contents.json")))

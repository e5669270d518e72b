"""A finished study's texts and raw features, from its cache."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from corpusmill import paths
from corpusmill.arrays import Sparse
from corpusmill.corpus.document import text_of
from corpusmill.errors import UserError, suggest
from corpusmill.features.feature_set import FeatureSet, merge_features
from corpusmill.features.registry import BLOCKS
from corpusmill.features.transforms.categories import is_categorical
from corpusmill.features.transforms.numbers import as_numbers
from corpusmill.features.transforms.unchanged import dimension_names
from corpusmill.io.files import read_json
from corpusmill.workflow import cache
from corpusmill.workflow.last_run import LastRun
from corpusmill.workflow.plan import Plan


def read_texts(study: Path) -> pa.Table:
    shards = [cache.read_text(study / paths.text(shard)) for shard in _plan(study).shards]
    texts = [text_of(contents) for shard in shards for contents in shard.contents.all()]
    ids = pa.chunked_array([shard.ids for shard in shards])
    return pa.table({"id": ids, "text": pa.array(texts, pa.large_string())}).sort_by("id")


def read_matrix(study: Path, blocks: Sequence[str]) -> tuple[Sparse, list[str], list[str]]:
    plan = _plan(study)
    for name in blocks or [""]:
        if name not in plan.extracted:
            raise UserError(f'The study has no block "{name}".\n{suggest(name, plan.extracted)}')
    names: list[str] = []
    columns, features = [], FeatureSet([])
    for name in dict.fromkeys(blocks):
        files = [study / file for file in plan.extracted_files(plan.shards, [name])]
        features = merge_features(list(cache.read_shards(files)), {}).only(BLOCKS[name].parts)
        for table in features.values.values():
            if categories := [title for title, column in table.items() if is_categorical(column)]:
                raise UserError(
                    f"The feature {categories[0]} is a category, which has no raw number.\n"
                    f"Leave out {name}, and take its features from results/features.parquet."
                )
            columns.append(sparse.csr_array(np.column_stack(list(map(as_numbers, table.values())))))
            names += table
        for terms in features.terms.values():
            columns.append(terms.counts)
            names += terms.vocabulary.to_pylist()
        for vectors in features.vectors.values():
            columns.append(sparse.csr_array(vectors))
            names += dimension_names(vectors).to_pylist()
    return sparse.hstack(columns, format="csr"), features.ids, names


def _plan(study: Path) -> Plan:
    LastRun(study).check_cache()
    return read_json(study / paths.PLAN, Plan)

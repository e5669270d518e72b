"""Checks a study's config and inputs, and writes what its jobs will read."""

import gc
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from corpusmill import paths
from corpusmill.example.study import ensure_pages
from corpusmill.study_config.reading import names_documents, over_study_config, read_config
from corpusmill.workflow import lifeline
from corpusmill.workflow.freshness import (
    remove_outdated,
)
from corpusmill.workflow.inputs import (
    check_inputs,
    check_named_output,
    documents_path,
    named_paths,
    sheet_paths,
)
from corpusmill.workflow.job_progress import telling_progress
from corpusmill.workflow.layout import keep_places, lay_out
from corpusmill.workflow.locks import hold_study
from corpusmill.workflow.options import named_outputs
from corpusmill.workflow.ownership import check_free, check_nothing_typed, claim_folders, read_owned
from corpusmill.workflow.plan import Plan
from corpusmill.workflow.publishing import remove_partial_files
from corpusmill.workflow.validate_inputs import validate_inputs


def start_study(files: Sequence[Path], overrides: Mapping[str, Any], *, is_module: bool) -> Plan:
    """In the study's folder. `files` and `overrides` are the config that Snakemake was given."""
    gc.disable()  # start-up makes an object for every document, and none is garbage
    pa.set_memory_pool(pa.system_memory_pool())  # Arrow's own keeps much of what is freed
    try:
        # A module's config stands for a file of its own; --config only ever adds to one.
        is_whole = is_module and names_documents(overrides)
        config, origin = read_config(files if is_whole else over_study_config(files), overrides)
        for output in () if is_module else named_outputs(sys.argv[1:]):
            check_named_output(Path(), config, output, "Give the option another file.")
        check_inputs(Path(), documents_path(config), [*named_paths(config), *origin.files])
        claim_folders()
        hold_study()
        lifeline.hold()
        ensure_pages(config)
        paths.PROGRESS.unlink(missing_ok=True)
        with telling_progress("start-up"):
            inputs, owned = validate_inputs(config, origin), read_owned()
            check_nothing_typed(owned, sheet_paths(config))
            plan = lay_out(inputs)
        check_free(plan.published(), owned)
        shutil.rmtree(paths.MISTAKES, ignore_errors=True)
        return plan
    finally:
        gc.freeze()
        gc.enable()


def settle_cache() -> None:
    """Once jobs really run, give up what was kept in case this was only a dry run."""
    keep_places()
    remove_outdated()
    remove_partial_files()

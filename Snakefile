# corpusmill: from documents and labels to features, models and a report.
#
#   snakemake --cores N                      runs the built-in example
#   snakemake --cores N --directory STUDY    runs the study in that folder
#
# docs/snakemake.md shows it as a module of another workflow.

from corpusmill import paths
from corpusmill.analysis.topics import PARTS as TOPIC_PARTS
from corpusmill.features.block import Block
from corpusmill.features.blocks.neighbours import LENT
from corpusmill.features.registry import BLOCKS
from corpusmill.workflow import stamps
from corpusmill.workflow.hooks import start_up
from corpusmill.workflow.plan import (
    AWAITED,
    IN_SPARE_TIME,
    block_priority,
    doubling,
    shard_priority,
)

# Checks the config, scans the documents and matches the labels, before any job starts.
hooks = start_up(workflow, config)
plan, step = hooks.plan, hooks.step


wildcard_constraints:
    shard=r"[a-z]+-\d+",
    target="[^/]+",
    fold=r"\d+",
    encoder=r"\d+",
    model=r"(?!stack\.)\w+",
    block=r"\w+",


include: "workflow/rules/extract.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/preprocessing.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/fine_tuning.smk"
include: "workflow/rules/estimates.smk"
include: "workflow/rules/codebook.smk"
include: "workflow/rules/passages.smk"
include: "workflow/rules/explain.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/publish.smk"


rule all:
    default_target: True
    input:
        paths.RECEIPT,


# Sets aside every output that is not current, whatever the files' times say.
whole_shards = hooks.set_aside_outdated()


include: "workflow/rules/extract_together.smk"


hooks.order_times()


onstart:
    hooks.before_jobs()


onsuccess:
    hooks.after_success()


onerror:
    hooks.after_failure()

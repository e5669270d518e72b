# corpusmill: from documents and labels to features, models and a report.
#
#   snakemake --cores N                      runs the built-in example
#   snakemake --cores N --directory STUDY    runs the study in that folder

from corpusmill import paths
from corpusmill.features.block import Block
from corpusmill.features.blocks.neighbours import LENT
from corpusmill.features.registry import BLOCKS
from corpusmill.workflow import hooks
from corpusmill.workflow import stamps
from corpusmill.workflow.plan import block_priority, doubling, shard_priority

# Checks the config, scans the documents and matches the labels, before any job starts.
plan = hooks.start_up(
    config_files=workflow.overwrite_configfiles,
    overrides=workflow.config_settings.config,
    is_main_process=workflow.is_main_process,
)
step = hooks.step


wildcard_constraints:
    shard=r"[a-z]+-\d+",
    target="[^/]+",
    fold=r"\d+",
    model=r"(?!stack\.)\w+",
    block=r"\w+",


include: "workflow/rules/extract.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/preprocessing.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/publish.smk"


rule all:
    default_target: True
    input:
        paths.RECEIPT,


# Sets aside every output that is not current, whatever the files' times say.
whole_shards = hooks.after_rules(plan, workflow.rules, is_main_process=workflow.is_main_process)


include: "workflow/rules/extract_together.smk"


hooks.before_dag(workflow.rules, is_main_process=workflow.is_main_process)


onstart:
    hooks.before_jobs(is_local=workflow.local_exec)


onsuccess:
    hooks.after_success(plan)


onerror:
    hooks.after_failure()

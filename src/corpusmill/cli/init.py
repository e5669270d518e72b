"""Writes a new study's config."""

import os
from pathlib import Path

import yaml

from corpusmill import paths
from corpusmill.cli.guesses import Guesses, guess
from corpusmill.errors import UserError, counted
from corpusmill.example.study import write_study
from corpusmill.io.files import write_text
from corpusmill.terminal import printable
from corpusmill.workflow.inputs import check_inputs

_MORE = """
# More that you can ask for; docs/config.md lists every key.
# features:
#   declared:
#     images: {count: img}
#     thanks: {phrases: [thank you, thanks]}
# models: [naive_bayes, svm, tree]
"""


def main(
    study: Path,
    documents: Path | None,
    example: str | None,
    labels: Path | None,
    targets: list[str],
) -> None:
    config = study / paths.CONFIG
    if os.path.lexists(config):
        raise UserError(f"{config} exists already.\nEdit it, or name another folder for the study.")
    if documents is None:
        write_study(study)
        notes = [f"The {example} example: 800 synthetic pages and their labels."]
    else:
        check_inputs(study, documents, filter(None, [labels]))
        guesses = guess(documents, labels, targets)
        write_text(config, _config_text(guesses, study))
        notes = [f"Found {counted(guesses.n_documents, 'document')}.", *guesses.notes]
    print(printable("\n".join([*notes, f"Wrote {config}. Check it, then: corpusmill run {study}"])))


def _config_text(guesses: Guesses, study: Path) -> str:
    def quoted(value: object) -> str:
        return yaml.safe_dump(
            [value], default_flow_style=True, allow_unicode=True, width=10**6
        ).strip()[1:-1]

    def place(path: Path) -> str:
        whole, folder = path.resolve(), study.resolve()
        return quoted(str(whole.relative_to(folder) if whole.is_relative_to(folder) else whole))

    lines = ["# Paths are absolute, or start from the study's folder: the one that holds config/."]
    lines += ["documents:", f"  path: {place(guesses.documents)}"]
    lines += [f"  {key}: {quoted(name)}" for key, name in guesses.document_columns.items()]
    if guesses.labels:
        lines += ["labels:", f"  path: {place(guesses.labels)}"]
        lines.append(f"  id_column: {quoted(guesses.id_column)}")
        lines += [
            "",
            "# The columns to predict. A kind is class, ordinal (ordered classes) or number.",
        ]
        lines.append("targets:")
        lines += [f"  {quoted(name)}: {{kind: {kind}}}" for name, kind in guesses.targets.items()]
        lines += [
            "",
            "# A quarter of the labelled documents is held out for testing. To change that:",
        ]
        lines.append("# split:")
        lines.append(
            f"#   column: {quoted(guesses.split_column or 'part')}  # your own train and test"
        )
        lines.append("#   group_column: author  # keeps each author or site on one side")
    return "\n".join(lines) + "\n" + _MORE

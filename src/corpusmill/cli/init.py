"""Writes a new study's config."""

import os
from collections.abc import Iterator
from pathlib import Path

import yaml

from corpusmill import paths
from corpusmill.cli.guesses import Guesses, guess
from corpusmill.errors import UserError, counted, listed
from corpusmill.example.study import write_study
from corpusmill.io.files import write_text
from corpusmill.terminal import printable
from corpusmill.workflow.inputs import check_inputs

_LIST_CLASSES = "  # list its classes, as in {classes: [for, against]}"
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
    worksheet: str | None = None,
) -> None:
    config = study / paths.CONFIG
    if os.path.lexists(config):
        raise UserError(f"{config} exists already.\nEdit it, or name another folder for the study.")
    then = f"corpusmill run {study}"
    if documents is None:
        write_study(study)
        notes = [f"The {example} example: 800 synthetic pages and their labels."]
    else:
        check_inputs(study, documents, filter(None, [labels]))
        guesses = guess(documents, labels, targets, worksheet)
        write_text(config, _config_text(guesses, study))
        notes = [f"Found {counted(guesses.n_documents, 'document')}.", *guesses.notes]
        notes += _notes(guesses, study)
        then = f"corpusmill label {study} --size 300" if guesses.to_come else then
    print(printable("\n".join([*notes, f"Wrote {config}. Check it, then: {then}"])))


def _notes(guesses: Guesses, study: Path) -> Iterator[str]:
    for name in guesses.to_come:
        yield (
            f"{name} has no labels yet. List its classes in the config, or if it is an amount, set "
            "its kind to number. If a document can have several, set its kind to multilabel."
        )
    if guesses.group_column:
        yield (
            f"Guessed that {guesses.group_column} is a group, to be kept on one side of the split "
            "(group_column)."
        )
    if guesses.by and guesses.targets:
        yield f"Shares or means will be estimated by {listed(guesses.by)} (estimate.by)."
    if guesses.boilerplate:
        yield guesses.boilerplate.describe(suggests_main=guesses.has_pages, most=3)
    if guesses.encoding:
        yield guesses.encoding.note
    if not guesses.targets:
        yield (
            "With no --labels, the study only describes them. To label some, write a target and "
            f"its classes into the config, then: corpusmill label {study} --size 300"
        )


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
    folders, worksheets = guesses.folders, guesses.worksheets
    if "documents" in worksheets:
        lines.append(f"  worksheet: {quoted(worksheets['documents'])}")
    if folders and folders.name_pattern:
        lines.append(f"  name_pattern: {quoted(folders.name_pattern)}")
    if guesses.boilerplate and guesses.has_pages:
        lines.append("  # content: main  # each page's article, without menus, banners and footers")
    if guesses.boilerplate:
        lines.append("  # drop_pattern:  # text to leave out; many documents share these lines")
        lines += [f"  #   - {quoted(each)}" for each in guesses.boilerplate.patterns]
    if guesses.labels:
        lines += ["labels:", f"  path: {place(guesses.labels)}"]
        lines.append(f"  id_column: {quoted(guesses.id_column)}")
    if "labels" in worksheets:
        lines.append(f"  worksheet: {quoted(worksheets['labels'])}")
    layout = guesses.layout
    if layout.coder_column:
        lines.append(f"  coder_column: {quoted(layout.coder_column)}")
    if layout.coder_columns:
        lines.append(f"  coder_columns: {quoted(layout.coder_columns)}")
    lines += ["", "# What to predict. A kind is class, multilabel (any number of classes),"]
    lines.append("# ordinal (ordered classes) or number.")
    columns = f", columns: {quoted(layout.columns)}" * bool(layout.columns)
    columns += f", classes: {quoted(folders.classes)}" if folders else ""
    if guesses.targets:
        lines.append("targets:")
        for name, kind in guesses.targets.items():
            hint = _LIST_CLASSES if name in guesses.to_come else ""
            lines.append(f"  {quoted(name)}: {{kind: {kind}{columns}}}{hint}")
    else:
        lines += ["# targets:", "#   topic: {kind: class, classes: [economy, health, other]}"]
    if guesses.encoding:
        lines += ["", "# counts goes by words alone, and offline. pretrained adds an encoder."]
        lines.append(f"effort: {'pretrained' if guesses.encoding.is_quick else 'counts'}")
    lines += ["", "# A quarter of the labelled documents is held out for testing. To change that:"]
    off = "# " * (not guesses.group_column)
    lines += [
        f"{off}split:",
        f"{off}  group_column: {quoted(guesses.group_column or 'author')}  # keeps each on one "
        "side",
        f"{off}  {'# ' * (not off)}column: {quoted(guesses.split_column or 'part')}  # your own "
        "train and test",
    ]
    if guesses.by:
        lines += ["", "# Shares or means, with intervals, for each value of these columns."]
        lines += ["estimate:", f"  by: [{', '.join(map(quoted, guesses.by))}]"]
    return "\n".join(lines) + "\n" + _MORE

"""Writes the example's pages, labels and config."""

import os
from pathlib import Path

from corpusmill import paths
from corpusmill.errors import UserError
from corpusmill.example.pages import write_page
from corpusmill.example.profiles import invent_profiles
from corpusmill.io.files import update_file, write_text
from corpusmill.study_config.model import Config

# Where the clone's own config looks for the pages, since none is committed.
_IN_CLONE = "results/example/"


def write_corpus(folder: Path) -> None:
    """Write pages/ and labels.csv. The labels come last, so they show that the rest is whole."""
    rows = ["id,social,promotion"]
    for profile in invent_profiles():
        if not os.path.lexists(page := folder / "pages" / profile.id):
            update_file(page, write_page(profile).content)
        rows.append(f"{profile.id},{profile.social},{profile.promotion}")
    write_text(folder / "labels.csv", "\n".join(rows) + "\n")


def write_study(study: Path) -> None:
    for path in (study / "pages", study / "labels.csv"):
        if os.path.lexists(path):
            raise UserError(f"{path} exists already.\nName another folder for the example.")
    write_corpus(study)
    config = (paths.HOME / paths.CONFIG).read_text(encoding="utf-8")
    write_text(study / paths.CONFIG, config.replace(_IN_CLONE, ""))


def ensure_pages(config: Config) -> None:
    folder = Path(_IN_CLONE)
    named = [config.documents.path, *config.labels.path]
    is_example = list(map(Path, named[:2])) == [folder / "pages", folder / "labels.csv"]
    if is_example and not os.path.lexists(folder / "labels.csv"):
        write_corpus(folder)

"""Writes the example's pages, labels and config."""

from pathlib import Path

from corpusmill import paths
from corpusmill.config.sections import Config
from corpusmill.errors import UserError
from corpusmill.example.pages import write_page
from corpusmill.example.profiles import invent_profiles
from corpusmill.files import write_text

# Where the clone's own config looks for the pages, since none is committed.
_IN_CLONE = "results/example/"


def write_corpus(folder: Path) -> None:
    """Write pages/ and labels.csv. The labels come last, so they show that the rest is whole."""
    (folder / "pages").mkdir(parents=True, exist_ok=True)
    rows = ["id,social,promotion"]
    for profile in invent_profiles():
        (folder / "pages" / profile.id).write_bytes(write_page(profile).content)
        rows.append(f"{profile.id},{profile.social},{profile.promotion}")
    write_text(folder / "labels.csv", "\n".join(rows) + "\n")


def write_study(study: Path) -> None:
    for path in (study / "pages", study / "labels.csv"):
        if path.exists():
            raise UserError(f"{path} exists already.\nName another folder for the example.")
    write_corpus(study)
    config = (paths.HOME / paths.CONFIG).read_text(encoding="utf-8")
    write_text(study / paths.CONFIG, config.replace(_IN_CLONE, ""))


def ensure_pages(config: Config) -> None:
    folder = Path(_IN_CLONE)
    if Path(config.documents.path) == folder / "pages" and not (folder / "labels.csv").exists():
        write_corpus(folder)

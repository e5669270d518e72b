"""Replaces the results in results/ by those that the jobs have staged, all together."""

import hashlib
import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from corpusmill import paths
from corpusmill.audit.results import Provenance
from corpusmill.errors import listed
from corpusmill.io.files import (
    PARTIAL,
    adapter,
    file_digest,
    free_name,
    partial_name,
    read_json,
    remove_file,
)
from corpusmill.progress import track
from corpusmill.workflow.ownership import Owned, check_free, is_changed, read_owned, write_owned

# What each result is to hold: a staged file, or bytes.
_Contents = Mapping[Path, Path | bytes]
_PROVENANCE = paths.published(paths.PROVENANCE)


def publish(staged: Sequence[Path], exports: Path | None, provenance: Provenance) -> dict[str, str]:
    """Afterwards results/ holds no other result of corpusmill's. Gives the digest of each file."""
    contents = _contents(staged, exports, provenance)
    digests = {path: _digest(content) for path, content in track(contents.items(), "file")}
    owned = read_owned()
    missing = [path for path in contents if file_digest(path) != digests[path]]
    aside = free_name(paths.KEPT / str(number) for number in count(1))
    check_free([*missing, aside], owned)
    surplus = [path for path in owned if path not in contents]
    with ExitStack() as stack:
        # All that can fail, such as a full disk, comes before any result is touched.
        for path in track(missing, "copy"):
            stack.callback(partial_name(path).unlink, missing_ok=True)
            _write(partial_name(path), contents[path])
        write_owned(owned | {path: [*owned.get(path, ()), digests[path]] for path in missing})
        _swap(missing, surplus, owned, aside)
    write_owned({path: [digest] for path, digest in digests.items()})
    return {str(path): digest for path, digest in digests.items()} | {
        str(paths.MANIFEST): file_digest(paths.MANIFEST)
    }


def publish_part(staged: Sequence[Path], provenance: Provenance) -> None:
    """Publish what a run made before `--until` stopped it. If nothing is new, change nothing."""
    made = list(filter(Path.exists, staged))
    if any(file_digest(path) != file_digest(paths.published(path)) for path in made):
        publish(made, paths.EXPORTS if paths.REPORT in made else None, provenance)


def _contents(staged: Sequence[Path], exports: Path | None, provenance: Provenance) -> _Contents:
    texts = read_json(exports, dict[Path, str]) if exports else {}
    return {
        **{paths.RESULTS / name: text.encode() for name, text in texts.items()},
        **{paths.published(path): path for path in staged},
        _PROVENANCE: adapter(Provenance).dump_json(provenance, indent=2) + b"\n",
    }


def _digest(content: Path | bytes) -> str:
    return (
        file_digest(content) if isinstance(content, Path) else hashlib.sha256(content).hexdigest()
    )


def _write(path: Path, content: Path | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Path):
        shutil.copyfile(content, path)
    else:
        path.write_bytes(content)


def _swap(missing: Sequence[Path], surplus: Sequence[Path], owned: Owned, folder: Path) -> None:
    """The old go before the new come, provenance.json first and last. So they never mix."""
    kept = []
    try:
        for path in sorted([*missing, *surplus], key=lambda each: each != _PROVENANCE):
            if is_changed(path, owned):
                place = folder / path.relative_to(paths.RESULTS)
                place.parent.mkdir(parents=True, exist_ok=True)
                if path.is_symlink():  # whose target may be given from where it stands
                    place.symlink_to(os.path.realpath(path))
                else:
                    shutil.move(path, place)
                kept.append(path)
            remove_file(path, paths.RESULTS)
    finally:
        _tell_of(kept, folder, owned)
    for path in sorted(missing, key=lambda each: each == _PROVENANCE):
        partial_name(path).replace(path)


def _tell_of(kept: Sequence[Path], folder: Path, owned: Owned) -> None:
    causes = {
        "Changed since corpusmill wrote it": [path for path in kept if owned.get(path)],
        "From an earlier run, and perhaps edited": [path for path in kept if not owned.get(path)],
    }
    for cause, files in causes.items():
        if files:
            names = listed((path.relative_to(paths.RESULTS) for path in files), 5)
            with paths.NOTICES.open("a", encoding="utf-8") as notices:
                print(f"{cause}, so moved to {folder}: {names}.", file=notices)


def remove_partial_files() -> None:
    """Remove the half-written files of a run that was killed."""
    for path in paths.RESULTS.rglob(f".*{PARTIAL}"):
        path.unlink()

"""Which files under results/ corpusmill wrote, and what they held. It destroys no other."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from corpusmill import paths
from corpusmill.errors import UserError, listed
from corpusmill.io.files import file_digest, recall_json, update_file, write_json
from corpusmill.workflow.recognition import has_provenance, recognise_results

# The digests that each file may have: two while it is being replaced, and none if none is known.
Owned = dict[Path, list[str]]
_LOGS_MARK = paths.LOGS / ".corpusmill"
_TYPED_INTO = (paths.review("").name, paths.label_next("").name)


@dataclass(frozen=True)
class _Manifest:
    format: Literal[1]
    # By their paths under results/.
    files: Owned


def read_owned() -> Owned:
    if not (manifest := recall_json(paths.MANIFEST, _Manifest)):
        return recognise_results()
    inside = (name for name in manifest.files if not name.is_absolute() and ".." not in name.parts)
    return {paths.RESULTS / name: manifest.files[name] for name in inside}


def write_owned(owned: Owned) -> None:
    files = {path.relative_to(paths.RESULTS): owned[path] for path in sorted(owned)}
    write_json(paths.MANIFEST, _Manifest(1, files))


def is_changed(path: Path, owned: Owned) -> bool:
    """Whether something stands there that corpusmill cannot show to be as it wrote it."""
    return path.is_symlink() or (path.exists() and file_digest(path) not in owned.get(path, ()))


def claim_folders() -> None:
    """Take work/ and the steps' logs for corpusmill's own, unless someone else has them."""
    folders = [paths.RESULTS, paths.WORK, paths.LOGS]
    taken = [path for path in folders if os.path.lexists(path) and not path.is_dir()]
    if not (taken or paths.LOCK.exists() or paths.MANIFEST.exists() or has_provenance()):
        steps = [] if _LOGS_MARK.exists() else (paths.HOME / "scripts").glob("*.py")
        logs = [paths.LOGS / name for step in steps for name in (step.stem, f"{step.stem}.log")]
        taken = [paths.WORK] * any(paths.WORK.glob("[!.]*")) + list(filter(Path.exists, logs))
    _refuse(taken)
    update_file(_LOGS_MARK, b"")


def check_free(results: Collection[Path], owned: Owned) -> None:
    """Refuse to go on where a file of someone else's has a result's name, or a folder's."""
    folders = {folder for path in results for folder in path.parents}
    _refuse(
        [path for path in results if path not in owned and os.path.lexists(path)]
        + [path for path in folders if os.path.lexists(path) and not path.is_dir()]
    )


def check_nothing_typed(owned: Owned, sheets: Sequence[Path]) -> None:
    """Stop at labels or notes that were typed into a result, and that the run would not use."""
    for path, digests in owned.items():
        is_typed = path.name in _TYPED_INTO and digests and is_changed(path, owned)
        if is_typed and file_digest(path) not in map(file_digest, sheets):
            raise UserError(
                f"{path} has been edited, but a run writes it anew.\nMove it out of results/, or "
                "delete it. If it holds labels of yours, put it in rounds/, or list it in "
                "labels.path."
            )


def _refuse(taken: Iterable[Path]) -> None:
    if names := sorted(taken):
        is_one = len(names) == 1
        raise UserError(
            f"corpusmill did not write {listed(names, 10)}, and needs "
            f"{'that name' if is_one else 'those names'} for its results.\n"
            f"Move or rename {'it' if is_one else 'them'}, and run again."
        )

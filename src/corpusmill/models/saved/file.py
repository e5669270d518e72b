"""A model's file: a zip of one manifest and plain arrays. Opening it runs no code from it."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corpusmill import __version__
from corpusmill.errors import UserError
from corpusmill.features.extraction import BlockSettings
from corpusmill.features.registry import BLOCKS
from corpusmill.io.bundle import CONTENTS, checked_value, write_contents
from corpusmill.io.files import room_to_unpack
from corpusmill.models.saved.manifest import ManifestError, check_keys, from_manifest, to_manifest
from corpusmill.models.saved.model import SavedModel
from corpusmill.models.saved.upgrades import FORMAT, upgrade

_LARGEST_CONTENTS = 200_000_000
_COPY_AGAIN = "Copy it again from results/targets/TARGET/model, or run the study again."


def write_model(path: Path, model: SavedModel) -> None:
    heading = {"format": FORMAT, "written_by": __version__}
    write_contents(path, lambda keep: heading | {"model": to_manifest(model, keep)})


def read_model(path: Path) -> SavedModel:
    try:
        file = path.open("rb")
    except OSError as error:
        raise UserError(
            f"Cannot open the model {path}: {error.strerror}.\n"
            "A study saves its model as results/targets/TARGET/model."
        ) from None
    with file, blaming_model(path), zipfile.ZipFile(file) as archive:
        _check_size(path, archive)
        manifest = json.loads(archive.read(CONTENTS))
        if manifest["format"] > FORMAT:
            raise UserError(
                f"{path} is in model format {manifest['format']}, from corpusmill "
                f"{manifest['written_by']}, but this is corpusmill {__version__}, which reads up "
                f"to format {FORMAT}.\nUpgrade corpusmill, or run the study again to save it anew."
            )
        manifest = upgrade(manifest)
        check_keys(manifest, ["format", "written_by", "model"], "the manifest")
        model = checked_value(archive, SavedModel, from_manifest(manifest["model"]))
        for settings in model.inputs.extraction.blocks:
            _check_block(settings)
        return model


def _check_block(settings: BlockSettings) -> None:
    if settings.name not in BLOCKS or settings.version != settings.block.version:
        raise ManifestError(f'it has an unknown block, "{settings.name}.v{settings.version}"')
    keys = settings.block.settings_type.model_fields
    check_keys(settings.values, keys, f"the block {settings.name}")
    settings.typed()


@contextmanager
def blaming_model(path: Path) -> Iterator[None]:
    """Turn any error in reading or applying a model into a message. Damage can raise any."""
    try:
        yield
    except UserError:
        raise
    except ManifestError as error:
        raise UserError(
            f"{path} cannot be read by corpusmill {__version__}: {error}.\n"
            f"If a later version saved it, upgrade. Otherwise: {_COPY_AGAIN}"
        ) from None
    except MemoryError:
        raise UserError(
            f"{path} needs more memory than there is, or it is damaged.\n{_COPY_AGAIN}"
        ) from None
    except Exception:
        raise UserError(
            f"{path} is not a corpusmill model, or it is damaged.\n{_COPY_AGAIN}"
        ) from None


def _check_size(path: Path, archive: zipfile.ZipFile) -> None:
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > room_to_unpack(path) or archive.getinfo(CONTENTS).file_size > _LARGEST_CONTENTS:
        raise UserError(
            f"{path} unpacks to {unpacked // 10**6:,} MB, over the limit for a model of its "
            f"size.\n{_COPY_AGAIN}"
        )

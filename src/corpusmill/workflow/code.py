"""A hash of the code and libraries behind each stage, so that an upgrade reruns what it touches."""

import hashlib
import inspect
import platform
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import ModuleType

from corpusmill.features import blocks
from corpusmill.features.registry import BLOCKS
from corpusmill.paths import HOME, RESOURCES

_PACKAGE = Path(__file__).parents[1]
# A stage runs its own code and that of the stages before it. Each is given with its libraries.
# A block's module counts only for the steps of that block, until evaluation reads them all.
_STAGES = {
    "features": (
        "arrays.py config/*.py io/**/*.py corpus/*.py features/*.py workflow/cache.py "
        "workflow/extracting.py",
        "beautifulsoup4 firecrawl-anydoc ftfy lxml markdown-it-py turbohtml icu4py numpy py3langid "
        "pyarrow pypdfium2 pystemmer rensa scipy",
    ),
    "preprocessing": (
        "features/registry.py features/transforms/*.py preprocessing/*.py targets/*.py",
        "scikit-learn",
    ),
    "models": ("models/**/*.py", ""),
    "evaluation": (
        "features/blocks/*.py sampling/*.py evaluation/*.py analysis/**/*.py workflow/lookup.py",
        "formulaic",
    ),
    "report": (
        "terminal.py audit/**/*.py report/*.py workflow/finished.py",
        "jinja2 matplotlib pandas",
    ),
}
_version = cache(version)


def versions(used_blocks: Iterable[str]) -> dict[str, str]:
    names = ["corpusmill", "snakemake", *" ".join(own for _, own in _STAGES.values()).split()]
    names += [library for name in used_blocks for library in BLOCKS[name].libraries]
    return {"python": platform.python_version()} | {name: _version(name) for name in names}


@cache
def code_hash(stage: str) -> str:
    place, (patterns, libraries) = list(_STAGES).index(stage), _STAGES[stage]
    files = [file for pattern in patterns.split() for file in _PACKAGE.glob(pattern)]
    if stage == "features":
        files.remove(_PACKAGE / "features/registry.py")  # a new block changes no other
    files += list((RESOURCES / "report").iterdir()) if stage == "report" else []
    before = code_hash(list(_STAGES)[place - 1]) if place else _version("corpusmill")
    return _hash([before, *map(_version, libraries.split())], files)


@cache
def block_hash(name: str) -> str:
    block = BLOCKS[name]
    files = set(_block_files(sys.modules[type(block).__module__]))
    files |= set(_PACKAGE.glob("encoders/*.py") if block.efforts else ())
    return _hash([str(block.version), *map(_version, block.libraries)], files)


@cache
def script_hash(name: str) -> str:
    return _hash([], [HOME / "scripts" / f"{name}.py"])


def _block_files(module: ModuleType) -> Iterator[Path]:
    """Its own, and those of the other blocks that it imports from."""
    for each in {module, *map(inspect.getmodule, vars(module).values())}:
        if each and each.__package__ == blocks.__name__:
            yield Path(inspect.getfile(each))


def _hash(versions: list[str], files: Iterable[Path]) -> str:
    digest = hashlib.sha256(" ".join(versions).encode())
    for content in sorted(file.read_bytes() for file in files):
        digest.update(content)
    return digest.hexdigest()

"""A hash of the code behind each stage, so that an upgrade reruns what it touches."""

import hashlib
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

from corpusmill.paths import HOME, RESOURCES

_PACKAGE = Path(__file__).parents[1]
# A stage runs its own code and that of the stages before it. Each is given with its libraries.
_STAGES = {
    "config": (),
    "corpus": ("beautifulsoup4", "chardet", "lxml", "turbohtml"),
    "features": ("icu4py", "numpy", "pyarrow", "pystemmer", "rensa", "scipy"),
    "prepare": ("scikit-learn",),
    "models": (),
    "evaluate": (),
    "report": ("jinja2", "matplotlib", "pandas"),
}


@cache
def versions() -> dict[str, str]:
    libraries = ["corpusmill", "snakemake", *(name for own in _STAGES.values() for name in own)]
    return {"python": platform.python_version()} | {name: version(name) for name in libraries}


@cache
def code_hash(stage: str) -> str:
    stages = list(_STAGES)
    files = list((_PACKAGE / stage).rglob("*.py"))
    if stage == stages[0]:
        before = versions()["corpusmill"]
        files += [
            *_PACKAGE.glob("*.py"),
            _PACKAGE / "study/lookup.py",
            *(HOME / "scripts").glob("*.py"),
            _PACKAGE / "study/cache.py",
        ]
    else:
        before = code_hash(stages[stages.index(stage) - 1])
    if stage == "report":
        files += [*(RESOURCES / "report").iterdir(), _PACKAGE / "study/finished.py"]
    digest = hashlib.sha256(
        " ".join([before, *map(versions().__getitem__, _STAGES[stage])]).encode()
    )
    for content in sorted(file.read_bytes() for file in files):
        digest.update(content)
    return digest.hexdigest()

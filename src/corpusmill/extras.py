"""Libraries that only some studies need."""

from importlib.util import find_spec

from corpusmill.errors import UserError
from corpusmill.paths import HOME


def require_extra(extra: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        clone = HOME if (HOME / "pyproject.toml").exists() else "your clone of corpusmill"
        raise UserError(
            f"Using {extra} needs {' and '.join(missing)}, which is not installed.\n"
            f'In {clone}, run: pip install ".[{extra}]"'
        )

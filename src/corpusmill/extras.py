"""Libraries that only some studies need."""

from importlib.util import find_spec

from corpusmill.errors import UserError
from corpusmill.paths import HOME


def require_extra(extra: str, *modules: str, by: str | None = None) -> None:
    """`by` names what needs it, where the extra's own name would not say."""
    if missing := [module for module in modules if find_spec(module) is None]:
        clone = HOME if (HOME / "pyproject.toml").exists() else "your clone of corpusmill"
        raise UserError(
            f"{by or f'Using {extra}'} needs {' and '.join(missing)}, which "
            f"{'are' if missing[1:] else 'is'} not installed.\n"
            f'In {clone}, run: pip install ".[{extra}]"'
        )


def require_fine_tuning(by: str) -> None:
    require_extra("fine-tuned", "torch", "transformers", by=by)

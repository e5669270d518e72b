"""From saved web pages or texts and a sheet of labels to features, models and a report."""

from importlib import import_module
from typing import TYPE_CHECKING

from corpusmill.errors import RunError, UserError

if TYPE_CHECKING:
    from corpusmill.api import Study, load_model

__all__ = ["RunError", "Study", "UserError", "__version__", "load_model"]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    """The API is loaded when it is asked for, since every job imports this package."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("corpusmill.api"), name)


def __dir__() -> list[str]:
    return __all__

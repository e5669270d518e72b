"""Features that users write in Python."""

import math
import numbers
import sys
import traceback
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from corpusmill.corpus.document import Document
from corpusmill.errors import UserError, suggest
from corpusmill.features.opened_files import watching
from corpusmill.io.files import file_digest

Value = float | bool | str | None


def load_function(file: Path, name: str) -> Callable[[Document], Value]:
    module = _load_module(file.absolute(), file_digest(file))
    function = getattr(module, name, None)
    if not callable(function):
        own = [
            key
            for key, value in vars(module).items()
            if getattr(value, "__module__", None) == module.__name__
        ]
        raise UserError(
            f"{file} has no function {name}.\n{suggest(name, own) if own else 'Add it.'}"
        )

    def feature(document: Document) -> Value:
        try:
            with watching():
                result = function(document)
        except (Exception, SystemExit) as error:
            raise UserError(
                f"{_place(file, error)}: {name} failed on the document {document.id} with "
                f"{error!r}.\nCorrect the function. It may return None where there is no value."
            ) from None
        return _checked(result, f"{file}: {name}", document.id)

    return feature


@cache
def _load_module(file: Path, digest: str) -> ModuleType:
    """Run the file without importing it, which would write bytecode beside the user's inputs.

    A process may outlive an edit, so the `digest` tells one version of the file from the next.
    """
    module = ModuleType(f"corpusmill_feature_{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    try:
        with watching():
            exec(compile(file.read_bytes(), file, "exec"), vars(module))
    except Exception as error:
        raise UserError(
            f"{_place(file, error)} cannot be loaded: {error}.\nCorrect the file, or its path."
        ) from None
    return module


def _place(file: Path, error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename) == file.absolute()]
    return f"{file}, line {lines[-1]}" if lines else str(file)


def _checked(result: Any, function: str, id: str) -> Value:
    if isinstance(result, bool | np.bool_):
        return bool(result)
    if isinstance(result, numbers.Real):
        return float(result) if math.isfinite(result) else None
    if isinstance(result, str):
        return str(result).strip() or None
    if result is None:
        return None
    raise UserError(
        f"{function} returned a {type(result).__name__} for the document {id}.\n"
        "Return a number, a boolean, a string or None."
    )

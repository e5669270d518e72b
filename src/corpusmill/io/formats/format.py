"""What a format must provide. It is one module, and one line of `registry.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

# The three things that every document is read as.
Form = Literal["html", "xml", "text"]


@dataclass(frozen=True)
class Format:
    # Its name in messages that list what is read. None if another's name covers it.
    title: str | None
    suffixes: tuple[str, ...]
    form: Form
    # Turns a file into the bytes of that form, or raises `Unreadable`. None if it is so already.
    convert: Callable[[bytes], bytes] | None = None
    # Tells a file to be converted by its first bytes, whatever it is called. Without this, a
    # file is converted if it has one of the suffixes.
    recognises: Callable[[bytes], object] | None = None

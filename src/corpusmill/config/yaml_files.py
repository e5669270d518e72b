"""Reads a YAML file as it was typed, and remembers the line of each key."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import yaml

from corpusmill.errors import UserError

Key = tuple[str | int, ...]
_BLANKS = ("", "~", "null", "Null", "NULL")
LARGEST_CONFIG = 500_000
DEEPEST_CONFIG = 20
# The spaces that web pages and word processors leave in what is pasted from them, outside quotes
# and not between two words.
_ODD_SPACE = "[\u00a0\u2000-\u200b\u202f\u3000]"
_ODD_SPACING = re.compile(rf"""('[^'\n]*'|"[^"\n]*")|(?<!\w){_ODD_SPACE}|{_ODD_SPACE}(?!\w)""")


@dataclass(frozen=True)
class Origin:
    """Where each key was written, so that a message can point there."""

    files: Sequence[Path] = ()
    lines: dict[Key, str] = field(default_factory=dict)

    def mistake(self, key: Key, message: str) -> UserError:
        written = (key[:length] for length in range(len(key), 0, -1))
        place = next(
            (self.lines[part] for part in written if part in self.lines),
            self.files[-1] if self.files else "config",
        )
        name = ".".join(part for part in key if isinstance(part, str)) or "the config"
        return UserError(f"{place}: {name} {message}")


def read_yaml(file: Path, lines: dict[Key, str]) -> Any:
    """Read YAML with every value as it was typed, so `no`, `007` and `3.10` keep their spelling."""
    try:
        with file.open("rb") as stream:
            content = stream.read(LARGEST_CONFIG + 1)
        if len(content) > LARGEST_CONFIG:
            raise _too_large(str(file))
        root = yaml.compose(_with_plain_spaces(content), Loader=yaml.BaseLoader)
    except RecursionError:
        raise _too_deep(str(file)) from None
    except OSError as error:
        raise UserError(
            f"Cannot read {file.absolute()}: {error.strerror}.\n"
            "A study is a folder with config/config.yaml. `corpusmill init` writes one."
        ) from None
    except yaml.MarkedYAMLError as error:
        marks = [mark.line + 1 for mark in (error.context_mark, error.problem_mark) if mark]
        raise UserError(
            f"{file}, line {marks[0]}: this is not valid YAML ({error.problem}).\n"
            "Indent with spaces, close each bracket, and put 'single quotes' around a value "
            "that holds a colon, a comma, a backslash or #."
        ) from None
    except yaml.YAMLError:
        raise UserError(f"{file} is not UTF-8 text.\nSave it as plain text, in UTF-8.") from None
    if root:
        _check_size(root, file)
    return _plain(root, (), file, lines)


def _with_plain_spaces(content: bytes) -> bytes:
    text = _ODD_SPACING.sub(lambda found: found[1] or " ", content.decode(errors="surrogateescape"))
    return text.encode(errors="surrogateescape")


def _check_size(root: yaml.Node, file: Path) -> None:
    """Measure it with every alias written out, since aliases can multiply or lead in a circle."""
    size, waiting = 0, [(root, 0)]
    while waiting:
        node, depth = waiting.pop()
        is_mapping, is_text = isinstance(node, yaml.MappingNode), isinstance(node, yaml.ScalarNode)
        size += len(node.value)
        if size > LARGEST_CONFIG or depth > DEEPEST_CONFIG:
            refusal = _too_large if size > LARGEST_CONFIG else _too_deep
            raise refusal(f"{file}, line {node.start_mark.line + 1}")
        if not is_text:
            inner = chain.from_iterable(node.value) if is_mapping else node.value
            waiting += [(each, depth + 1) for each in inner]


def _too_large(place: str) -> UserError:
    return UserError(
        f"{place}: the config is over the limit of {LARGEST_CONFIG // 1000} kB, counting each "
        "*alias in full.\nUse fewer aliases, and keep a long list of stop words in a file."
    )


def _too_deep(place: str) -> UserError:
    return UserError(
        f"{place}: the config is nested over the limit of {DEEPEST_CONFIG} levels.\n"
        "Remove the surplus brackets, or the *alias that refers to itself."
    )


def _plain(node: yaml.Node | None, key: Key, file: Path, lines: dict[Key, str]) -> Any:
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item, (*key, place), file, lines) for place, item in enumerate(node.value)]
    if not isinstance(node, yaml.MappingNode):
        return node.value if node else None
    mapping: dict[str, Any] = {}
    for name_node, value in node.value:
        name, place = str(name_node.value), f"{file}, line {name_node.start_mark.line + 1}"
        if not isinstance(name_node, yaml.ScalarNode):
            raise UserError(f"{place}: a key is a list or has keys itself.\nWrite it as one word.")
        if name in mapping:
            raise UserError(f"{place}: {name} is given twice.\nMerge the two, or remove one.")
        lines[(*key, name)] = place
        blank = isinstance(value, yaml.ScalarNode) and not value.style and value.value in _BLANKS
        mapping[name] = None if blank else _plain(value, (*key, name), file, lines)
    return mapping

"""Markdown, without its marks. Of its front matter only the title is text."""

import re
from functools import cache
from html import escape
from typing import TYPE_CHECKING

from corpusmill.io.formats.format import Converted, Format, Hints
from corpusmill.io.formats.signs import with_signs_escaped

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_FRONT_MATTER = re.compile(r"(---|\+\+\+)\r?\n(?=[\w-]+ ?[:=])(.*?)\n\1\r?(\n|\Z)", re.DOTALL)
_TITLE = re.compile(r"""^title ?[:=][ \t]*(["']?)(.*?)\1\r?$""", re.MULTILINE)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])


def _as_html(content: bytes, hints: Hints) -> Converted:
    decoded, head = hints.decode(content), ""
    if matter := _FRONT_MATTER.match(body := decoded.text):
        body, title = body[matter.end() :], _TITLE.search(matter[2])
        head = f"<title>{escape(title[2])}</title>" if title else ""
    return Converted.of(decoded, head + with_signs_escaped(_parser().render(body)))


MARKDOWN = Format("Markdown", (".md", ".markdown"), "structured", _as_html)

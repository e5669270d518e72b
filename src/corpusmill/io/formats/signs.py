"""Tells a < that is text from one that opens a tag."""

import re

# A < that may open a tag, with the tag's name and attributes if it does.
_OPENING = re.compile(r"""<(?=([a-zA-Z][\w:-]*+)(?:([\s/](?:"[^"]*+"|[^<>])*+)?(>))?)""")
_CLOSING = re.compile(r"</([\w:-]+)")
_NEVER_CLOSED = {"br", "wbr", "hr", "p", "li", "dd", "dt", "tr", "td", "th", "img", "option"}


def with_signs_escaped(post: str) -> str:
    """In a post with a few tags, the < of x<y or <user> is text, which a parser would drop."""
    tags = _NEVER_CLOSED | set(map(str.lower, _CLOSING.findall(post)))

    def sign(found: re.Match[str]) -> str:
        is_tag = found[3] and (found[1].lower() in tags or re.search(r"\w=", found[2] or ""))
        return "<" if is_tag else "&lt;"

    return _OPENING.sub(sign, post)

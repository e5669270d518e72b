"""Turns bytes into text, and mends text that another program has garbled."""

import codecs
import re
from typing import NamedTuple

import turbohtml
import turbohtml.detect  # registers the whatwg-* codecs, which decode as browsers do

LOST = "\ufffd"
LEAVES_ASCII = b"\x1b$"  # in ISO-2022-JP
_UTF8_LABEL = re.compile(rb"utf-?8", re.IGNORECASE)
# A character's first two bytes in UTF-8, as Windows-1252 shows them.
_GARBLED = re.compile("[Â-ð][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]")
# The same in UTF-8, more loosely. It starts with one fixed byte, and so is much quicker to find.
_MAY_BE_GARBLED = re.compile(rb"\xc3[\x82-\xb0][\xc2\xc5\xc6\xcb\xe2]")
_WINDOW = 500
# It ends at a tag, a line's end, or a long stretch of ASCII: a script's line may have megabytes.
_PLAIN = rb"[^<>\n\x80-\xff]{0,1000}+"
_RUN_OF_TEXT = re.compile(rb"(?:%s[\x80-\xff]++)*+%s" % (_PLAIN, _PLAIN))


class Decoded(NamedTuple):
    text: str
    encoding: str
    is_guess: bool = False


def decode(content: bytes, charset: str | None = None, assumed: str | None = None) -> Decoded:
    """UTF-8 if it is, whatever it declares, and else as a browser reads it.

    `charset` is what its container says. `assumed` takes the place of a guess.
    """
    text = content.decode("utf-8-sig", "replace")
    if _is_utf8(content, text):
        return Decoded(text, "utf-8")
    # Whoever calls it UTF-8 is wrong, then.
    page = turbohtml.parse(
        _UTF8_LABEL.sub(b"", content),
        encoding=_browsers_label(charset),
        detect_encoding=True,
        positions=False,
    )
    name, is_guess = str(page.encoding).lower(), page.encoding_confidence != "certain"
    if is_guess and assumed:
        return Decoded(content.decode(assumed, "replace"), assumed.lower())
    return Decoded(content.decode(f"whatwg-{name}").removeprefix("\ufeff"), name, is_guess)


def _is_utf8(content: bytes, text: str) -> bool:
    """But for stray bytes. In an older encoding, most characters beyond ASCII would be strays."""
    if content.isascii():
        return LEAVES_ASCII not in content
    strays = text.count(LOST) - content.count(LOST.encode()) if LOST in text else 0
    return not strays or 2 * strays <= len(text) - len(text.encode("ascii", "ignore"))


def _browsers_label(charset: str | None) -> str | None:
    try:
        is_old = charset and not _UTF8_LABEL.search(charset.encode())
        return charset if is_old and codecs.lookup(f"whatwg-{charset}") else None
    except (LookupError, ValueError):
        return None


def mend(text: str) -> str:
    """Undo what made cafÃ© of café before the text was saved."""
    if text.isascii() or not _next_suspect(content := text.encode(errors="surrogatepass"), 0):
        return text
    from ftfy import fix_encoding

    pieces, end = [], 0
    while found := _next_suspect(content, end):
        start = found.start() - _run_length(content[end : found.start()][::-1], 0)
        pieces.append(content[end:start].decode(errors="surrogatepass"))
        end = found.start() + _run_length(content, found.start())
        run = content[start:end].decode(errors="surrogatepass")
        pieces.append(fix_encoding(run) if _GARBLED.search(run) else run)
    return "".join([*pieces, content[end:].decode(errors="surrogatepass")])


def _run_length(content: bytes, start: int) -> int:
    return len(run[0]) if (run := _RUN_OF_TEXT.match(content, start)) else 0


def _next_suspect(content: bytes, start: int) -> re.Match[bytes] | None:
    """`find` is many times as fast as a pattern, and most of a page lacks even the first byte."""
    while (start := content.find(0xC3, start)) >= 0:
        if found := _MAY_BE_GARBLED.search(content, start, start + _WINDOW + 2):
            return found
        start += _WINDOW
    return None

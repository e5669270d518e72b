"""Turns bytes into text."""

import logging

from bs4.dammit import UnicodeDammit

# Browsers read Latin-1 as Windows-1252. The rest are encodings that the detector tends to
# guess for short Windows-1252 texts, and that hardly any real file uses.
_PASSED_OVER = [
    *("iso-8859-1", "iso8859-1", "latin1", "latin-1", "hp-roman8", "utf-7"),
    *(f"iso8859-{part}" for part in (3, 4, 10, 13, 14, 16)),
    *(f"cp{page}" for page in (437, 500, 720, 737, 775, *range(850, 866), 869, 875, 1006, 1140)),
    *("MacIceland", "MacTurkish", "MacLatin2", "MacGreek", "IBM855"),
]
# Its warning of undecodable bytes names no file, and is mostly about one that is then skipped.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(content: bytes) -> str:
    if not content:
        return ""
    reading = UnicodeDammit(
        content, user_encodings=["utf-8"], is_html=True, exclude_encodings=_PASSED_OVER
    )
    # A page can declare a codec that yields halves of characters, which nothing could store.
    return (reading.unicode_markup or "").encode(errors="replace").decode()

"""A PDF's text, by PDFium. Paragraphs and headings are told by the lines' sizes and gaps."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import Any, NamedTuple

from corpusmill.io.formats.format import Converted, Format, Hints
from corpusmill.io.isolation import read_document
from corpusmill.io.items import LOCKED, Unreadable, check_size

MOST_PAGES = 2000
SCAN = "a scan without text; run OCR on it first"
PARTLY_SCANNED = "most of its pages are scans without text"
# A scanned page may bear a stamp or a page number of up to so many characters.
_STAMP = 30
_HEADING_SIZE, _LONGEST_HEADING, _PARAGRAPH_GAP = 1.15, 200, 1.35
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
# What PDFium puts for the hyphen at the end of a line.
_BROKEN_WORD = re.compile("[\x02\ufffe]")
_CLOSED = re.compile(r"""[.!?:。！？]["'”’)]?$""")


class _Line(NamedTuple):
    text: str
    size: float
    # Where its first and its last character stand. A broken word makes one line of two.
    top: float
    bottom: float


def _convert(content: bytes, hints: Hints) -> Converted:
    return read_document(_read, content)


def _read(content: bytes) -> Iterator[Converted]:
    import pypdfium2 as pdfium

    try:
        pdf = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise Unreadable("failed", LOCKED) from None
        raise
    with pdf:
        if (count := len(pdf)) > MOST_PAGES:
            fault = f"{count:,} pages, over the limit of {MOST_PAGES:,}; split it"
            raise Unreadable("failed", fault)
        lines, scans = [], 0
        for page in pdf:
            own = list(_lines(page.get_textpage()))
            if sum(len(line.text) for line in own) <= _STAMP:
                scans += any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
            lines += own
            page.close()
        if scans == count or not lines:
            raise Unreadable("failed", SCAN)
        check_size(len(source := "".join(_blocks(lines))))
        note = PARTLY_SCANNED if 2 * scans > count else None
        yield Converted(source, None, note, pdf.get_metadata_value("Title"))


def _lines(page: Any) -> Iterator[_Line]:
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex as character_at

    for line in _LINE.finditer(page.get_text_range()):
        places = (max(character_at(page, at), 0) for at in (line.start(), line.end() - 1))
        first, last = (page.get_charbox(place, loose=True) for place in places)
        size = min(first[3] - first[1], last[3] - last[1])
        yield _Line(_BROKEN_WORD.sub("", line[0]), round(size, 1), first[1], last[1])


def _blocks(lines: Sequence[_Line]) -> Iterator[str]:
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__)
    steps = Counter(round(above.bottom - line.top) for above, line in pairwise(lines))
    step = max((each for each in steps if each > 0), key=steps.__getitem__, default=body)
    blocks = [[lines[0]]]
    for above, line in pairwise(lines):
        drop, is_large = above.bottom - line.top, line.size >= _HEADING_SIZE * body
        if is_large or above.size >= _HEADING_SIZE * body:
            opens = line.size != above.size
        else:  # a sentence runs on into the next column or page
            opens = drop > _PARAGRAPH_GAP * step or (
                drop < -body and bool(_CLOSED.search(above.text))
            )
        blocks += [[]] * opens
        blocks[-1].append(line)
    for block in blocks:
        text = " ".join(line.text for line in block)
        is_heading = block[0].size >= _HEADING_SIZE * body and len(text) <= _LONGEST_HEADING
        yield f"<h2>{escape(text)}</h2>" if is_heading else f"<p>{escape(text)}</p>"


PDF = Format(
    "PDF",
    (".pdf",),
    "structured",
    _convert,
    re.compile(rb"\s*%PDF-\d").match,
    ("application/pdf",),
    is_binary=True,
)

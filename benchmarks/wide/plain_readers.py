"""Each format's texts by the usual library, which is loaded only if it is needed."""

import email
import email.policy
import gzip
import json
import mailbox
import tarfile
import zipfile
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd


def soup(page: bytes | str) -> Any:
    return import_module("bs4").BeautifulSoup(page, "lxml")


def _page(page: bytes | str) -> str:
    return str(soup(page).get_text(" "))


def _mail(content: bytes) -> str:
    body: Any = email.message_from_bytes(content, policy=email.policy.default).get_body(
        ("plain", "html")
    )
    return str(body.get_content())


def _pdf(content: bytes) -> str:
    pages = import_module("pypdfium2").PdfDocument(content)
    return " ".join(page.get_textpage().get_text_range() for page in pages)


def _office(content: bytes) -> str:
    blocks = import_module("anydoc").to_document(content).blocks
    return " ".join(each.text or "" for block in blocks for each in block.content or ())


def _in_files(read: Callable[[bytes], str]) -> Callable[[Path], list[str]]:
    return lambda folder: [read(path.read_bytes()) for path in sorted(folder.iterdir())]


def _zip(path: Path) -> list[str]:
    with zipfile.ZipFile(path) as archive:
        return [_page(archive.read(name)) for name in archive.namelist()]


def _tar(path: Path) -> list[str]:
    with tarfile.open(path) as archive:
        return [_page(file.read()) for file in map(archive.extractfile, archive) if file]


def _warc(path: Path) -> list[str]:
    with path.open("rb") as file:
        records = import_module("fastwarc").ArchiveIterator(file)
        return [_page(record.reader.read()) for record in records]


READERS: dict[str, Callable[[Path], Iterable[str]]] = {
    "files.html": _in_files(_page),
    "files.html.gz": _in_files(lambda content: _page(gzip.decompress(content))),
    "files.mhtml": _in_files(lambda content: _page(_mail(content))),
    "files.txt": _in_files(bytes.decode),
    "files.xml": _in_files(
        lambda content: " ".join(import_module("lxml.etree").fromstring(content).itertext())
    ),
    "files.md": _in_files(
        lambda content: _page(import_module("markdown_it").MarkdownIt().render(content.decode()))
    ),
    "files.json": _in_files(lambda content: json.loads(content)["text"]),
    "files.eml": _in_files(_mail),
    "files.pdf": _in_files(_pdf),
    **{
        f"files.{suffix}": _in_files(_office)
        for suffix in ("docx", "odt", "pptx", "odp", "epub", "rtf")
    },
    "pages.zip": _zip,
    "pages.tar.gz": _tar,
    "pages.warc.gz": _warc,
    "mail.mbox": lambda path: [_mail(bytes(each)) for each in mailbox.mbox(path)],
    "table.csv": lambda path: pd.read_csv(path)["text"],
    "table.csv.gz": lambda path: pd.read_csv(path)["text"],
    "table.xlsx": lambda path: pd.read_excel(path, engine="calamine")["text"],
    "table.ods": lambda path: pd.read_excel(path, engine="calamine")["text"],
    "table.json": lambda path: pd.read_json(path)["text"],
    "table.jsonl": lambda path: pd.read_json(path, lines=True)["text"],
    "table.parquet": lambda path: pd.read_parquet(path)["text"],
    "table.sav": lambda path: pd.read_spss(path)["text"],
    "table.dta": lambda path: pd.read_stata(path)["text"],
}

"""Saves documents in each format. A writer takes the path, and gives the documents' ids."""

import gzip
import json
import mailbox
import tarfile
from collections.abc import Callable
from email.message import EmailMessage
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks import office_files

Writer = Callable[[Path, pd.DataFrame], list[str]]


def _mail(row: Any, *, is_page: bool = False) -> bytes:
    message = EmailMessage()
    message["From"], message["Subject"] = "press@party.example", row.heading
    message["Message-ID"] = f"<{row.id}@party.example>"
    message.set_content(row.page if is_page else row.text, "html" if is_page else "plain")
    if is_page:
        message.make_related()
    return bytes(message)


def _office(write: Callable[[str, str], bytes]) -> Callable[[Any], bytes]:
    return lambda row: write(row.heading, escape(row.text))


def _in_files(content: Callable[[Any], bytes | str]) -> Writer:
    def write(folder: Path, table: pd.DataFrame) -> list[str]:
        folder.mkdir()
        names = [id + "".join(folder.suffixes) for id in table["id"]]
        for name, each in zip(names, map(content, table.itertuples()), strict=True):
            (folder / name).write_bytes(each.encode() if isinstance(each, str) else each)
        return names

    return write


def _in_table(save: Callable[[pd.DataFrame, Path], object]) -> Writer:
    def write(path: Path, table: pd.DataFrame) -> list[str]:
        save(table[["id", "text"]].reset_index(drop=True), path)
        return list(table["id"])

    return write


def _pages(table: pd.DataFrame) -> dict[str, bytes]:
    return {f"{row.id}.html": row.page.encode() for row in table.itertuples()}


def _zip(path: Path, table: pd.DataFrame) -> list[str]:
    path.write_bytes(office_files.zipped(pages := _pages(table)))
    return list(pages)


def _tar(path: Path, table: pd.DataFrame) -> list[str]:
    with tarfile.open(path, "w:gz") as archive:
        for name, page in (pages := _pages(table)).items():
            member = tarfile.TarInfo(name)
            member.size = len(page)
            archive.addfile(member, BytesIO(page))
    return list(pages)


def _warc(path: Path, table: pd.DataFrame) -> list[str]:
    with path.open("wb") as file:
        for row in table.itertuples():
            body = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{row.page}"
            record = (
                f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {row.url}\r\n"
                f"WARC-Record-ID: <urn:{row.id}>\r\nContent-Length: {len(body)}\r\n"
                f"Content-Type: application/http; msgtype=response\r\n\r\n{body}\r\n\r\n"
            )
            file.write(gzip.compress(record.encode()))
    return list(table["url"])


def _mbox(path: Path, table: pd.DataFrame) -> list[str]:
    box = mailbox.mbox(path)
    for row in table.itertuples():
        box.add(_mail(row))
    box.close()
    return [f"{id}@party.example" for id in table["id"]]


def _spss(table: pd.DataFrame, path: Path) -> None:
    import pyreadstat

    pyreadstat.write_sav(table, path)


def _pdf(row: Any) -> bytes:
    text = row.text.translate(str.maketrans("", "", "()\\"))
    return office_files.pdf(office_files.lines((16, row.heading), (2, text)))


# By the path that they write. A folder is named after its files' suffix.
WRITERS: dict[str, Writer] = {
    "files.html": _in_files(lambda row: row.page),
    "files.html.gz": _in_files(lambda row: gzip.compress(row.page.encode())),
    "files.mhtml": _in_files(lambda row: _mail(row, is_page=True)),
    "files.txt": _in_files(lambda row: row.text),
    "files.xml": _in_files(lambda row: f"<speech><line>{escape(row.text)}</line></speech>"),
    "files.md": _in_files(lambda row: f"# {row.heading}\n\n{row.text}"),
    "files.json": _in_files(lambda row: json.dumps({"text": row.text})),
    "files.eml": _in_files(_mail),
    "files.pdf": _in_files(_pdf),
    "files.docx": _in_files(lambda row: office_files.docx(row.heading, "A " + escape(row.text))),
    "files.odt": _in_files(_office(office_files.odt)),
    "files.pptx": _in_files(_office(office_files.pptx)),
    "files.odp": _in_files(_office(office_files.odp)),
    "files.epub": _in_files(_office(office_files.epub)),
    "files.rtf": _in_files(_office(office_files.rtf)),
    "pages.zip": _zip,
    "pages.tar.gz": _tar,
    "pages.warc.gz": _warc,
    "mail.mbox": _mbox,
    "table.csv": _in_table(lambda table, path: table.to_csv(path, index=False)),
    "table.csv.gz": _in_table(lambda table, path: table.to_csv(path, index=False)),
    "table.xlsx": _in_table(lambda table, path: table.to_excel(path, index=False)),
    "table.ods": _in_table(lambda table, path: table.to_excel(path, index=False, engine="odf")),
    "table.json": _in_table(lambda table, path: table.to_json(path, orient="records")),
    "table.jsonl": _in_table(lambda table, path: table.to_json(path, orient="records", lines=True)),
    "table.parquet": _in_table(pd.DataFrame.to_parquet),
    "table.sav": _in_table(_spss),
    "table.dta": _in_table(lambda table, path: table.to_stata(path, version=118)),
}

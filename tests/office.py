"""A way to read any file, and a PDF page that is only an image."""

from pathlib import Path
from types import SimpleNamespace

from corpusmill.config.sections import Documents
from corpusmill.corpus.document import text_of
from corpusmill.corpus.listing import Entry
from corpusmill.corpus.parsing import Parsing
from corpusmill.corpus.sources import list_source
from corpusmill.features.extraction import Extraction, extract

IMAGE = b"q 500 0 0 700 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID \x80 EI Q"


def read_all(path, blocks=(), **settings):
    """What comes of each document at a path, by its id."""
    documents = Documents(path=str(path), **settings)
    source = list_source(documents, Path(path).parent / "scratch")
    entries = [Entry(item.id, (item,)) for item in source.items]
    found = extract(
        entries, source.root, Extraction(Parsing.of(documents), list(blocks)), languages=10**6
    )
    texts = dict(zip(found.features.ids, map(text_of, found.text.contents.all()), strict=True))
    skipped = [{"id": id, "status": "skipped", "detail": x} for id, x in source.skipped.items()]
    return {
        each["id"]: SimpleNamespace(**each, text=texts.get(each["id"]), features=found.features)
        for each in (*found.text.readings.to_pylist(), *skipped)
    }


def read_one(folder, name, source, blocks=(), **settings):
    (folder / name).write_bytes(source if isinstance(source, bytes) else source.encode())
    [found] = read_all(folder / name, blocks, **settings).values()
    return found

import os
import time

import pytest

from corpusmill.corpus import digests
from corpusmill.corpus.listing import Entries, Items
from corpusmill.io import hashes
from corpusmill.io.items import Item, digest, read_file


@pytest.fixture
def look(tmp_path, monkeypatch):
    """Gives the digests of some files, and the names of those that it had to read."""
    for name in "abc":
        (tmp_path / name).write_text(name)

    def look(*names):
        read = []
        monkeypatch.setattr(digests, "read_file", lambda x: read.append(x[-1]) or read_file(x))
        entries = Entries.each_of(Items.of(Item(str(name), name) for name in names))
        found = digests.with_digests(entries, tmp_path, tmp_path / "notes")
        return [each.digest for each in found.items], "".join(read)

    return look


def test_only_new_and_changed_files_are_read(tmp_path, look, monkeypatch):
    monkeypatch.setattr(hashes, "_COARSEST_TIME", 0)
    assert look("b", "c") == ([digest(b"b"), digest(b"c")], "bc")
    assert look("b", "c") == ([digest(b"b"), digest(b"c")], "")
    before = (tmp_path / "c").stat()
    time.sleep(0.02)
    (tmp_path / "c").write_text("x")
    os.utime(tmp_path / "c", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert look("a", "b", "c") == ([digest(b"a"), digest(b"b"), digest(b"x")], "ac")


def test_a_file_that_has_only_just_changed_is_read_again(look):
    assert look("a") == look("a") == ([digest(b"a")], "a")


def test_a_document_without_a_readable_file_has_no_digest(look):
    assert look("a", None, "z", "b")[0] == [digest(b"a"), "", "", digest(b"b")]

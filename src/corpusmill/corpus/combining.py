"""Joins the documents that share a value of a sheet column into one."""

from collections import defaultdict

from corpusmill.corpus.cells import spellings
from corpusmill.corpus.listing import Entries, Entry, Items
from corpusmill.corpus.records import Records
from corpusmill.errors import UserError
from corpusmill.io.sheets import fold


def combine(items: Items, records: Records, column: str) -> tuple[Entries, Records]:
    """A document with no value stays as it is."""
    keys = records.by_document(column, lambda cells: [fold(cell) or None for cell in cells.values])
    spelled = spellings(cell for cells in records.cells(column) for cell in cells.values)
    owners = {id: spelled[key][0] for id, key in keys.items()}
    members = defaultdict(list)
    for item in items:
        members[owners.get(item.id, item.id)].append(item)
    for id, own in members.items():
        if len(own) > 1 and any(item.id not in owners for item in own):
            raise UserError(
                f'{records.path_of(column)}: "{id}" is both a value of {column} and the id of a '
                f"document that has none.\nFill in {column} for that document."
            )
    entries = [Entry(id, tuple(members[id])) for id in sorted(members)]
    return Entries.of(entries), records.combined(owners)

"""Signs that a document or a sheet was not read as its author meant."""

from collections.abc import Iterator

from corpusmill.audit.findings import Finding
from corpusmill.audit.results import Results
from corpusmill.corpus.boilerplate import find_boilerplate
from corpusmill.errors import counted, listed
from corpusmill.features.readings import DROPPED_ALL, KEPT_NOTHING
from corpusmill.io.decoding import LOST
from corpusmill.io.formats.format import GUESSED
from corpusmill.io.formats.json_document import NO_FIELD
from corpusmill.io.formats.pdf import PARTLY_SCANNED

_LOOKED_AT = 200


def unreadable(results: Results) -> Iterator[Finding]:
    documents = results.documents
    labelled = documents["id"].isin(results.labelled.labels.ids if results.labelled else [])
    status, detail = documents["status"], documents["detail"]
    lost = documents[(status == "failed") | ((status == "skipped") & labelled)]
    if len(lost):
        causes = lost.drop_duplicates("detail").head(3)
        such = listed(f"{each.id} ({each.detail})" for each in causes.itertuples())
        yield Finding(
            "unreadable",
            "warning",
            None,
            f"{counted(len(lost), 'document')} could not be read, such as {such}. They are in no "
            "score and have no prediction. documents.parquet gives the reason for each.",
            lost["id"].tolist(),
        )
    is_empty, is_emptied = status == "empty", detail.isin([KEPT_NOTHING, DROPPED_ALL])
    if is_empty.mean() > 0.1 or (is_emptied & labelled).any():
        empty, causes = documents["id"][is_empty], detail[is_emptied]
        yield Finding(
            "unreadable",
            "warning",
            None,
            f"There is {causes.iloc[0] if len(causes) else 'no text'} in "
            f"{counted(len(empty), 'document')}, such as {listed(empty[:3])}. The models have "
            "little to go on there. Look at one with `corpusmill preview`, and check "
            "documents.keep, documents.drop and documents.drop_pattern.",
            empty.tolist(),
        )
    if scans := documents["id"][detail == PARTLY_SCANNED].tolist():
        yield Finding(
            "unreadable",
            "warning",
            None,
            f"Most pages of {counted(len(scans), 'PDF')} are scans without text, as in "
            f"{listed(scans)}. Only the other pages were read. Run OCR on them.",
            scans,
        )
    if whole := documents["id"][detail == NO_FIELD].tolist():
        yield Finding(
            "unreadable",
            "warning",
            None,
            f'No field "{results.config.documents.text_column}" is in '
            f"{counted(len(whole), 'JSON file')}, such as {listed(whole)}. All their strings were "
            "read, with any dates and labels among them. Set documents.text_column to the field "
            "that holds the text.",
            whole,
        )


def guessed_encodings(results: Results) -> Iterator[Finding]:
    guessed = results.documents[results.documents["detail"] == GUESSED]
    if len(guessed):
        found = listed(f"{name} ({n:,})" for name, n in guessed["encoding"].value_counts().items())
        yield Finding(
            "guessed_encoding",
            "note",
            None,
            f"The encoding was guessed for {counted(len(guessed), 'document')} not in UTF-8: "
            f"{found}. Look at {guessed['id'].iloc[0]} with `corpusmill preview`. If letters are "
            "wrong, set documents.encoding.",
            guessed["id"].tolist(),
        )
    classes = [name for each in results.targets for name in each.target.classes]
    accented = listed(f'"{name}"' for name in classes if not name.isascii())
    for path, encoding in results.intake.oddities.guessed_encodings.items():
        key = "documents" if path == results.config.documents.path else "labels"
        names = f", which gives the classes {accented}" if accented else ""
        yield Finding(
            "guessed_encoding",
            "warning" if accented else "note",
            None,
            f"{path} is not in UTF-8, and was taken to be {encoding}{names}. If letters are wrong, "
            f"save it as UTF-8, or set {key}.encoding, as to windows-1252 or mac-roman.",
            [],
        )
    if broken := [f'"{name}"' for name in classes if LOST in name]:
        yield Finding(
            "guessed_encoding",
            "warning",
            None,
            f"A letter is lost in the class {listed(broken)}. Part of its sheet is not in UTF-8. "
            "Type those cells again.",
            [],
        )


def serial_dates(results: Results) -> Iterator[Finding]:
    for name in results.intake.oddities.serial_dates:
        yield Finding(
            "serial_dates",
            "warning",
            None,
            f"The column {name} looks like a spreadsheet's serial numbers for dates. It was read "
            "as numbers. If it holds dates, format it as dates and save the sheet again.",
            [],
        )


def boilerplate(results: Results) -> Iterator[Finding]:
    ids = results.features["id"]
    if results.labelled:  # what is dropped is a choice, so no test document has a say in it
        ids = ids[~ids.isin(results.labelled.tested)]
    texts = results.texts_of(ids[:: len(ids) // _LOOKED_AT + 1].tolist())
    is_whole = results.intake.oddities.has_pages and results.config.documents.content == "all"
    if found := find_boilerplate(texts.values(), are_pages=is_whole):
        yield Finding("boilerplate", "note", None, found.describe(suggests_main=is_whole), [])

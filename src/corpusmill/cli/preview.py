"""Shows one document as the pipeline sees it."""

import contextlib
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from corpusmill import paths
from corpusmill.config.sections import Documents
from corpusmill.config.yaml_files import Origin
from corpusmill.corpus.listing import Entry
from corpusmill.corpus.loading import load_document
from corpusmill.corpus.matching import Matcher
from corpusmill.corpus.outline import Outline
from corpusmill.corpus.sources import file_item, is_table_of, list_source
from corpusmill.errors import UserError, counted, listed
from corpusmill.features.blocks.declared_measurers import measurers
from corpusmill.features.extraction import Extraction, extract
from corpusmill.io.archives import is_archive
from corpusmill.io.items import Item
from corpusmill.io.skipping import reason_to_skip
from corpusmill.study_config.features import define_extraction, spelled_out
from corpusmill.study_config.model import Config
from corpusmill.study_config.reading import read_config
from corpusmill.terminal import printable

_MATCHES_SHOWN = 5
_MATCH_LENGTH = 70


def main(file: str, study: Path | None) -> None:
    path = Path(file).absolute()
    if study and not study.is_dir():
        raise UserError(f"There is no folder {study}.\nGive --study the folder that holds config/.")
    with contextlib.chdir(study or Path()), TemporaryDirectory() as scratch:
        config, origin = Config(documents=Documents(path=file)), Origin()
        if study or paths.CONFIG.exists():
            config, origin = read_config([paths.CONFIG])
        # No block of terms is shown, so none is counted, and no model is loaded for one.
        features = config.features.model_copy(update={"use": ["statistics"]})
        config = spelled_out(
            config.model_copy(update={"features": features, "topics": None, "report": "brief"}),
            origin,
            Outline(),
        )
        extraction = define_extraction(config, origin)
        root, item = _find(path, file, config.documents, Path(scratch))
        if item.path and not item.span and (reason := reason_to_skip(Path(item.path).name)):
            print(printable(f"{item.id}: skipped ({reason})"))
            return
        print(printable("\n".join(_describe(Entry(item.id, (item,)), root, extraction))))


def _find(path: Path, given: str, documents: Documents, scratch: Path) -> tuple[Path, Item]:
    folder = Path(documents.path).expanduser().absolute()
    is_file = path.suffix.lower() == ".json" and not (path == folder and paths.CONFIG.exists())
    if ((is_table_of(path, documents) and not is_file) or is_archive(path)) and path.is_file():
        raise UserError(
            f"{given} holds many documents.\nIn its place, give the id of one, with --study for a "
            "study that has it as documents.path."
        )
    if path.is_file():
        root = folder if folder in path.parents else path.parent
        return root, file_item(path.relative_to(root).as_posix())
    if path.is_dir():
        raise UserError(f"{given} is a folder.\nGive one of its files.")
    if folder.exists():
        source = list_source(documents, scratch)
        items = {item.id: item for item in source.items}
        if (
            len(found := Matcher(source.items.ids, are_files=source.has_files).candidates(given))
            == 1
        ):
            return source.root, items[found[0]]
        raise UserError(
            f"{given} is neither a file nor one document's id.\nIds are like {listed(items)}."
        )
    raise UserError(f"There is no file {given}.\nCheck the path.")


def _describe(entry: Entry, root: Path, extraction: Extraction) -> list[str]:
    extracted = extract([entry], root, extraction, languages=1)
    id, status, detail, encoding, language = extracted.text.readings[0].as_py().values()
    lines = [f"{id}: {status}" + (f" ({detail})" if detail else "")]
    about = {"encoding": encoding, "language": language}
    lines += [f"{name}: {value}" for name, value in about.items() if value]
    if not extracted.features.ids:
        return lines
    document = load_document(entry, root, extraction.parsing)
    values = extracted.features.values
    measure = measurers(extraction.settings_of("declared").features) if "declared" in values else {}
    blocks = [name for name in ("statistics", "dictionaries", "declared") if name in values]
    for block in blocks:
        columns = values[block]
        lines += ["", block.upper() if len(blocks) > 1 else "FEATURES"]
        for name, column in columns.items():
            lines.append(f"{name}: {_shown(column[0].as_py())}")
            if block == "declared" and name in measure:
                matches = list(islice(measure[name].matches(document), _MATCHES_SHOWN + 1))
                lines += [f"    matched {_excerpt(each)}" for each in matches[:_MATCHES_SHOWN]]
                lines += ["    and more"] * (len(matches) > _MATCHES_SHOWN)
    words = counted(values["statistics"]["word_count"][0].as_py(), "word")
    text = (f"    {line}" for line in document.text.splitlines() if line.strip())
    return [*lines, " ", f"TEXT: {words}", *text]


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{round(value, 4):.12g}"
    return "missing" if value is None else str(value)


def _excerpt(text: str) -> str:
    if not text:
        return "an element with no text"
    return f'"{text}"' if len(text) <= _MATCH_LENGTH else f'"{text[:_MATCH_LENGTH]}…"'

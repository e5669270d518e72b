"""`corpusmill find`: a phrase's or a selector's hits, and how they fall over the labels."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any
from zlib import crc32

from corpusmill import paths
from corpusmill.analysis.concordance import Found, count_elements, find_phrase, first_element
from corpusmill.config.sections import Documents
from corpusmill.cores import count_cores, on_cores
from corpusmill.corpus.html import selector_fault
from corpusmill.corpus.listing import Entries, Entry, read_listing
from corpusmill.corpus.parsing import Parsing
from corpusmill.corpus.shards import batches
from corpusmill.errors import UserError, counted
from corpusmill.features.lexicon import MISPLACED_STAR, pieces_of
from corpusmill.features.shard_text import ShardText
from corpusmill.io.bundle import read_bundle
from corpusmill.progress import on_terminal, track
from corpusmill.terminal import Answer, aligned
from corpusmill.workflow.last_run import LastRun

_NO_PHRASE = "It finds one phrase, as whole words and with their accents. A * may end a word."
_NO_ELEMENT = "Only pages, XML and office files have elements. Plain texts have none."
_AS_LAST_RUN = "If documents have changed since the last run, run the study again."
_Search = tuple[int, dict[str, Found]]


@on_terminal("find")
def find(
    study: Path, phrase: str | None, selector: str | None, *, limit: int, test: bool
) -> Answer:
    """With `test`, the test documents are shown and counted by label too."""
    if (phrase is None) == (selector is None) or (phrase is not None and not pieces_of(phrase)):
        raise UserError("There is nothing to find, or two things.\nGive a phrase or a --selector.")
    if MISPLACED_STAR.search(phrase or ""):
        raise UserError(
            f'"{phrase}" has a * that does not end a word.\n'
            "A star stands only for a word's ending. Find the words one by one."
        )
    if selector is not None and (fault := selector_fault(selector)):
        raise UserError(f'"{selector}" is not a valid CSS selector: {fault}.\nCorrect it.')
    run = LastRun(study)
    with TemporaryDirectory() as scratch:
        search = _in_cache if run.has_cache else partial(_in_documents, scratch=Path(scratch))
        total, found = search(run, phrase or "", selector)
        hidden = run.tested if run.has_cache and not test else set()
        labels = _labels(run, hidden) if run.has_cache else {}
        shown = _to_show(
            [id for id in found if id not in hidden], next(iter(labels.values()), {}), limit
        )
        contexts = {id: found[id].context() for id in shown}
    what, hits = f'"{selector or phrase}"', sum(each.hits for each in found.values())
    lines = [f"{what}: {counted(hits, 'hit')} in {len(found):,} of {counted(total, 'document')}."]
    lines += [] if found else [_NO_ELEMENT if selector else _NO_PHRASE]
    lines += [_AS_LAST_RUN] * (run.has_cache and not found)
    lines += (
        run.notes
        if run.has_cache
        else ["Once the study has been run, this also counts them by label."]
    )
    which = "labelled" if test or not run.has_cache or not run.tested else "training"
    for name, own in labels.items() if found else ():
        lines += [
            "",
            f"By {name}, in the {which} documents:",
            *aligned(list(_by_label(run, name, own, found))),
        ]
    lines += [""] * bool(shown)
    for id, context in contexts.items():
        about = ", ".join(f"{name}: {_text(own[id])}" for name, own in labels.items() if id in own)
        lines += [f"{id} ({about})" if about else id, f"    {context}"]
    ids = sorted(found.keys() - hidden)
    columns: dict[str, list[Any]] = {"id": ids, "hits": [found[id].hits for id in ids]}
    return Answer(lines, columns | {name: list(map(own.get, ids)) for name, own in labels.items()})


def _in_cache(run: LastRun, phrase: str, selector: str | None) -> _Search:
    if selector:
        listings = (read_listing(run.study / paths.listing(shard)) for shard in run.plan["shards"])
        parsing = Parsing.of(Documents.model_validate(run.config["documents"]))
        return _by_selector(selector, list(listings), run.study / run.plan["documents"], parsing)
    files = (run.study / paths.text(shard) for shard in run.plan["shards"])
    return _by_phrase(phrase, (read_bundle(file, ShardText, mapped=True) for file in files))


def _in_documents(run: LastRun, phrase: str, selector: str | None, scratch: Path) -> _Search:
    from corpusmill.features.extraction import Extraction, extract
    from corpusmill.study_config.reading import read_config
    from corpusmill.workflow.corpus import read_corpus

    config, origin = read_config([run.study / paths.CONFIG])
    corpus = read_corpus(config, origin, scratch, run.study)
    root, parsing = corpus.source.root, Parsing.of(config.documents)
    shards = list(map(corpus.entries.take, batches(corpus.entries, root)))
    if selector:
        return _by_selector(selector, shards, root, parsing)
    return _by_phrase(phrase, (extract(each, root, Extraction(parsing)).text for each in shards))


def _by_phrase(phrase: str, shards: Iterator[ShardText]) -> _Search:
    total = 0
    found: dict[str, Found] = {}
    for shard in track(shards, "shard"):
        total += len(shard.ids)
        found |= find_phrase(phrase, shard.ids.to_pylist(), shard.contents)
    return total, found


def _by_selector(
    selector: str, listings: Sequence[Entries], root: Path, parsing: Parsing
) -> _Search:
    # A page is taken as it is now, even if it has changed since the run.
    shards = [list(each.with_columns(digest=[""] * len(each.items))) for each in listings]
    count: Callable[[list[Entry]], dict[str, int]] = partial(
        count_elements, selector, root=root, parsing=parsing
    )
    done = on_cores(count, shards, min(count_cores(), len(shards)), 1, may_fork=True)
    counts = list(track(done, "shard", len(shards)))
    found = {
        entry.id: Found(own[entry.id], partial(first_element, selector, entry, root, parsing))
        for shard, own in zip(shards, counts, strict=True)
        for entry in shard
        if own.get(entry.id)
    }
    return sum(map(len, counts)), found


def _labels(run: LastRun, hidden: set[str]) -> dict[str, dict[str, Any]]:
    if not run.has(paths.SPLIT):
        return {}
    table, labels = run.table(paths.PREDICTIONS), {}
    for name in run.predicted:
        own = table.select(["id", name]).drop_null().to_pydict().values()
        labels[name] = {id: label for id, label in zip(*own, strict=True) if id not in hidden}
    return {name: own for name, own in labels.items() if own}


def _to_show(ids: list[str], labels: Mapping[str, Any], limit: int) -> list[str]:
    """From each class in turn, in an order that is not that of the ids."""
    by_label = defaultdict(list)
    for id in sorted(ids, key=lambda id: crc32(id.encode())):
        by_label[label if isinstance(label := labels.get(id), str) else id in labels].append(id)
    return list(filter(None, chain.from_iterable(zip_longest(*by_label.values()))))[: max(limit, 0)]


def _by_label(
    run: LastRun, name: str, labels: Mapping[str, Any], found: Mapping[str, Found]
) -> Iterator[list[str]]:
    groups: dict[str, list[str]] = {each: [] for each in run.classes(name)}
    if not groups:
        yield ["", "documents", f"mean {name}"]
        for title, has_hit in (("with a hit", True), ("without", False)):
            own = [value for id, value in labels.items() if (id in found) == has_hit]
            yield [title, f"{len(own):,}", _text(fmean(own)) if own else ""]
        return
    is_several = run.config["targets"][name]["kind"] == "multilabel"
    for id, label in labels.items():
        for each in label.split("|") if is_several else [label]:
            groups.setdefault(each, []).append(id)
    yield ["", "documents", "with a hit", "share", "hits"]
    for title, ids in groups.items():
        hits = [found[id].hits for id in ids if id in found]
        share = f"{len(hits) / len(ids):.0%}" if ids else ""
        yield [title, f"{len(ids):,}", f"{len(hits):,}", share, f"{sum(hits):,}"]


def _text(label: str | float) -> str:
    if isinstance(label, str):
        return label
    return f"{label:,.6g}" if abs(label) < 1e5 else f"{label:,.0f}"

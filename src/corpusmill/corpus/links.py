"""Resolves the links in pages as a browser would, and finds the documents that they lead to."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote, unquote, urljoin, urlsplit

from corpusmill.arrays import Sparse
from corpusmill.corpus.edges import EdgeCounts, link_matrix

# Stands for the documents' folder, where pages have no address of their own.
_FOLDER = "http://documents.invalid/"
_HAS_SCHEME = re.compile(r"\w+://")
_DEFAULT_PAGE = re.compile(r"/(index\.html?)?$")


@dataclass(frozen=True)
class PageLinks:
    base: str | None
    hrefs: list[str]


def resolve_links(
    ids: Sequence[str], pages: Sequence[Sequence[PageLinks]], urls: Mapping[str, str]
) -> tuple[Sparse, EdgeCounts]:
    """`pages` holds the links of each document's parts. Of two at one address, the first wins."""
    addresses = [_address(id, urls.get(id)) for id in ids]
    nodes: dict[str | None, int] = {}
    for node, address in enumerate(addresses):
        nodes.setdefault(_key(address), node)
    nodes.pop(None, None)

    def pairs() -> Iterator[tuple[int, int | None, float]]:
        for node, (address, parts) in enumerate(zip(addresses, pages, strict=True)):
            for part in parts:
                base = _joined(address, part.base or "")
                for href in part.hrefs:
                    key = _key(_joined(base, href))
                    yield node, node if key == _key(address) else nodes.get(key), 1.0

    return link_matrix(pairs(), len(ids))


def _address(id: str, url: str | None) -> str:
    if url:
        return url if _HAS_SCHEME.match(url) else f"http://{url}"
    return id if _HAS_SCHEME.match(id) else _FOLDER + quote(id)


def _joined(base: str, href: str) -> str:
    try:
        return urljoin(base, href.strip().replace("\\", "/"))
    except ValueError:
        return ""


def _key(address: str) -> str | None:
    """The form in which two addresses of one page are equal."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https"):
        return None
    host = re.sub(r":(80|443)$", "", parts.netloc.lower())
    path = _DEFAULT_PAGE.sub(
        "", unquote(urljoin(_FOLDER, f"./{parts.path}").removeprefix(_FOLDER[:-1]))
    )
    query = f"?{parts.query}" if parts.query and not address.startswith(_FOLDER) else ""
    return host + path + query

"""Finds a page's main text: its article, thread or listing, without what the site puts around it.

Elements that are named as furniture go first. Then running text counts for the elements that hold
it, and links count against them. The main element is the innermost with nearly the highest sum.
The constants were set on half of `article-extraction` and a third of `wcxb`'s training pages.
"""

import copy
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from turbohtml import Element, Node, Text

from corpusmill.corpus.html import HIDDEN, INLINE, UNSEEN

# A banner always goes; furniture, unless the page's text is in it; replies, if there is an article.
_Role = Literal["banner", "furniture", "replies"]
_NEVER = (
    f"{UNSEEN}, head, svg, button, select, textarea, input, label, dialog, video, audio, object, "
    "canvas, figcaption"
)
_FURNITURE = (
    f"{HIDDEN}, nav, noscript, aside, footer, menu, header:not(:is(article, main) *), "
    "figure:not(:has(table, pre, blockquote)), [aria-hidden=true], [aria-modal], "
    "[role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=dialog], "
    "[role=search], [role=menu]"
)
_THREAD = "[itemtype*=DiscussionForumPosting], [itemtype*=QAPage]"
# The words of a class or an id that give an element each role.
_NAMES: dict[_Role, str] = {
    "banner": "consent cookie cookies gdpr onetrust",
    "furniture": """
        ad ads advert advertisement adverts bio breadcrumb breadcrumbs byline caption copyright
        credit disclaimer drawer dropdown footer login masthead megamenu menu meta modal nav navbar
        navigation newsletter outbrain pager pagination popular popup promo recommended related
        respond share sharedaddy sharing sidebar signature signup skip sponsored subscribe
        subscription taboola tags toc toolbar trending
    """,
    "replies": "comment comments commentlist disqus reviews",
}
_ROLES = {word: role for role, words in _NAMES.items() for word in words.split()}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# These say what a post is about or has, and not what the element is.
_DESCRIPTIVE = re.compile(r"(?<!\S)(?:(?:tag|category|has|no|with)-|\S*\[)\S*")
# Two characters that no text may hold stand around each link's text.
_OPENS, _CLOSES = "\ufdd0", "\ufdd1"
_LINKED = re.compile(f"{_OPENS}[^{_CLOSES}]*{_CLOSES}")
_KEPT = "corpusmill-kept"
_MAY_BE_SHORT = ("td", "th", "li", "dt", "dd", "pre", "h2", "h3")
# In characters: what each block costs, the shortest article, and the longest lead of a listing.
_COST, _SHORTEST_ARTICLE, _LONGEST_LEAD = 5, 500, 1200
_NEARLY, _MOST_LINKED = 0.8, 0.8


class _Block(NamedTuple):
    holder: Element
    text: str
    # How many of its characters are in links.
    linked: int

    @property
    def worth(self) -> int:
        cost = 0 if self.holder.tag in _MAY_BE_SHORT and not self.linked else _COST
        is_prose = 2 * self.linked < len(self.text)
        return (len(self.text) if is_prose else 0) - self.linked - cost

    @property
    def is_link(self) -> bool:
        is_heading = self.holder.tag in ("h2", "h3", "h4")
        return self.linked >= _MOST_LINKED * len(self.text) and not is_heading


def main_blocks(root: Element) -> list[str]:
    """The text of each block of the main content; none if the page has only furniture."""
    page = _Page(copy.copy(root))
    blocks = page.without(page.blocks, "banner", lambda each: not each.select_one("h1"))
    prose = page.sums((each.holder, len(each.text) - each.linked) for each in blocks)
    blocks = page.without(blocks, "furniture", lambda each: 2 * prose[each] <= prose[page.root])
    own = page.without(blocks, "replies", lambda _: True)
    found = page.densest(own)
    if _size(found) < _SHORTEST_ARTICLE or page.root.select_one(_THREAD):
        thread = page.densest(blocks)
        found, own = (thread, blocks) if _size(thread) > 2 * _size(found) else (found, own)
    # A listing is mostly links, so its lead would pass for all of it.
    in_main = _within(own, page.mains)
    listing = in_main if 3 * _size(in_main) >= _size(own) else own
    if _size(found) < min(_LONGEST_LEAD, _size(listing) / 4):
        found = listing
    return [each.text for each in found]


class _Page:
    """Making one spoils the element."""

    def __init__(self, root: Element) -> None:
        self.root = root.remove(_NEVER)
        for node in (node for anchor in root.select("a[href]") for node in anchor.descendants):
            if isinstance(node, Text):
                node.data = f"{_OPENS}{node.data}{_CLOSES}"
        self._roles: dict[Node, _Role] = dict.fromkeys(root.select(_FURNITURE), "furniture")
        for each in root.select("[class], [id]"):
            if role := _role(each.attr("class"), each.attr("id")):
                self._roles[each] = role
        for node in self._roles:
            assert isinstance(node, Element)
            node.attrs[_KEPT] = ""
        root.strip_tags(f":is({INLINE}):not([{_KEPT}])").normalize()
        self.mains = root.select("main, [role=main]")
        for node in (each for main in self.mains for each in (main, *main.ancestors)):
            self._roles.pop(node, None)
        nodes = list(root.descendants)
        # In the page's order, so each comes after its parent.
        self._elements = [(node, node.parent) for node in nodes if isinstance(node, Element)]
        blocks = (_block(node) for node in nodes if isinstance(node, Text))
        self.blocks = [each for each in blocks if each]

    def sums(self, values: Iterable[tuple[Element, int]]) -> dict[Node | None, int]:
        """Each element's own values, and those of all within it."""
        sums: dict[Node | None, int] = defaultdict(int)
        for holder, value in values:
            sums[holder] += value
        for each, parent in reversed(self._elements):
            sums[parent] += sums[each]
        return sums

    def without(
        self, blocks: Sequence[_Block], role: _Role, may_go: Callable[[Element], bool]
    ) -> list[_Block]:
        gone: set[Node | None] = set()
        for each, parent in self._elements if role in self._roles.values() else ():
            if parent in gone or (self._roles.get(each) == role and may_go(each)):
                gone.add(each)
        return [each for each in blocks if each.holder not in gone]

    def densest(self, blocks: Sequence[_Block]) -> list[_Block]:
        sums = self.sums((each.holder, each.worth) for each in blocks if each.holder.tag != "h1")
        if (highest := max(sums.values(), default=0)) <= 0:
            return []
        inner = (each for each, _ in reversed(self._elements) if sums[each] >= _NEARLY * highest)
        return [each for each in _within(blocks, [next(inner, self.root)]) if not each.is_link]


def _within(blocks: Sequence[_Block], elements: Sequence[Element]) -> list[_Block]:
    inside = {each for element in elements for each in (element, *element.select("*"))}
    return [each for each in blocks if each.holder in inside]


def _size(blocks: Sequence[_Block]) -> int:
    return sum(len(each.text) for each in blocks)


def _block(node: Text) -> _Block | None:
    marked, holder = node.data, node.parent
    text = " ".join(marked.replace(_OPENS, "").replace(_CLOSES, "").split())
    unlinked = " ".join(_LINKED.sub("", marked).split()) if _OPENS in marked else text
    return (
        _Block(holder, text, len(text) - len(unlinked))
        if text and isinstance(holder, Element)
        else None
    )


@lru_cache(maxsize=100_000)
def _role(classes: str | None, id: str | None) -> _Role | None:
    words = _WORD.findall(_DESCRIPTIVE.sub("", f"{classes or ''} {id or ''}"))
    found = {_ROLES.get(word.lower()) for word in words}
    return next((role for role in _NAMES if role in found), None)

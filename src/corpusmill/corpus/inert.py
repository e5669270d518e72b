"""A saved page as it looks, made safe to show: it runs no script, and loads nothing."""

import base64
import re
from collections.abc import Callable

from turbohtml import Element, Text
from turbohtml.clean import OnDisallowed, Policy, Sanitizer

from corpusmill.corpus.html import parse_page
from corpusmill.io.decoding import decode

# Gives the media type and the bytes of a style sheet or picture that was saved with the page.
Resources = Callable[[str], tuple[str, bytes] | None]

_ACTIVE = frozenset(
    [
        "applet",
        "audio",
        "base",
        "embed",
        "frame",
        "frameset",
        "iframe",
        "link",
        "meta",
        "noscript",
        "object",
        "script",
        "source",
        "template",
        "track",
        "video",
    ]
)
_PROPERTY = re.compile(r"(?<![-\w])([-\w]{1,100})\s*:")
# The sanitiser leaves these two ways of naming an address.
_IMAGE_SET = re.compile(r"image-set\(", re.IGNORECASE)
_OUTSIDE = re.compile(r"""url\(\s*+["']?+(?!#|data:)""", re.IGNORECASE)
_DEFAULTS = """:where(a[data-link]) { color: #00e; text-decoration: underline }
:where(img, svg) { max-width: 100% } :where(svg:not([width], [height])) { max-height: 3em }"""
# How far a style sheet shrinks when it is packed.
_PACKING = 5


def inert_page(source: str, resources: Resources, room: int) -> str:
    """Saved style sheets, and then pictures, are put into the page until `room` bytes are used."""
    page = parse_page(source)
    for link in page.select("link[rel~=stylesheet i][href]"):
        found = resources(link.attr("href") or "")
        if found and found[0] == "text/css" and len(found[1]) <= room * _PACKING:
            room -= len(found[1]) // _PACKING
            media = {"media": link.attr("media") or "all"}
            link.replace_with(Element("style", media, children=[Text(decode(found[1]).text)]))
    for image in page.select("img[src]"):
        found = resources(image.attr("src") or "")
        if found and found[0].startswith("image/") and len(found[1]) <= room:
            room -= len(found[1])
            image.attrs["src"] = f"data:{found[0]};base64,{base64.b64encode(found[1]).decode()}"
    for anchor in page.select("a[href]"):
        anchor.attrs["data-link"] = ""
    for root in page.select("html:not([dir]):has(> body:not([dir])) > body"):
        root.attrs["dir"] = "auto"
    for style in page.select("style"):
        style.set_text(_IMAGE_SET.sub("(", style.text))
    policy = Policy(
        tags=frozenset(element.tag for element in page.select("*")) - _ACTIVE,
        attributes={"*": frozenset("*")},
        attribute_filter=_kept,
        url_schemes=frozenset(["data"]),
        allow_relative_urls=False,
        allow_fragment_urls=True,
        on_disallowed_tag=OnDisallowed.REMOVE,
        css_properties=frozenset(_PROPERTY.findall(_styles(page.select("style, [style]")).lower())),
    )
    return f"<style>{_DEFAULTS}</style>{Sanitizer(policy).sanitize_node(page).html}"


def _styles(elements: list[Element]) -> str:
    return ";".join(
        each.text if each.tag == "style" else each.attr("style") or "" for each in elements
    )


def _kept(tag: str, name: str, value: str) -> str | None:
    if name == "style":
        return _IMAGE_SET.sub("(", value)
    is_address = name in ("href", "xlink:href") and tag != "use"
    is_picture = name in ("src", "background") and not value.lstrip().startswith("data:image/")
    is_active = name in ("action", "autofocus", "formaction", "poster", "srcset")
    return None if is_address or is_picture or is_active or _OUTSIDE.search(value) else value

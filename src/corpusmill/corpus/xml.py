"""XML, read by Beautiful Soup. Names keep their letter case, and every element parts words."""

import re
import warnings

from bs4 import BeautifulSoup
from bs4.element import CData, NavigableString, Tag
from lxml import etree

from corpusmill.io.items import Unreadable

DEEPEST = 256


def parse_xml(source: str) -> BeautifulSoup:
    # The text is decoded already, so the encoding that it declares no longer holds.
    source = re.sub(r"\A\s*<\?xml\s.*?\?>", "", source, flags=re.DOTALL)
    try:
        etree.fromstring(source, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        if "depth" in str(error):
            raise Unreadable("failed", f"XML nested more than {DEEPEST} deep") from None
        # An XML parser drops what follows a fault, such as the & of AT&T. This one keeps it.
        with warnings.catch_warnings(action="ignore"):
            # It gives up at any <![ but that of CDATA, so those are made plain text.
            return BeautifulSoup(re.sub(r"<!\[(?!CDATA\[)", "&lt;![", source), "html.parser")
    return BeautifulSoup(source, "xml")


class XmlTree:
    def __init__(self, source: str) -> None:
        self._soup = parse_xml(source)

    def select(self, selector: str) -> list[Tag]:
        return self._soup.select(selector)

    def outermost(self, selector: str) -> list[Tag]:
        return self._soup.select(f":is({selector}):not(:is({selector}) *)")

    def blocks(self, element: Tag | None = None, without: str | None = None) -> list[str]:
        root = element or self._soup
        if without and element and element.css.match(without):
            return []
        unwanted = root.select(without) if without else []
        left_out = {id(string) for tag in unwanted for string in tag.strings}
        return [
            str(node)
            for node in root.descendants
            if type(node) in (NavigableString, CData) and id(node) not in left_out
        ]

    def dismantle(self) -> list[str]:
        return self.blocks()

    def attribute(self, element: Tag, name: str) -> str | None:
        value = element.get(name)
        return " ".join(value) if isinstance(value, list) else value

"""The formats that need no converting."""

from corpusmill.io.formats.format import Format

HTML = Format(
    "HTML", (".html", ".htm", ".xhtml", ".shtml", ".php", ".asp", ".aspx", ".jsp"), "html"
)
XML = Format("XML", (".xml", ".rss", ".atom", ".tei"), "xml")
TEXT = Format("text", (".txt", ".text", ".md", ".rst", ".eml"), "text")

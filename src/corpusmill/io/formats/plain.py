"""The formats that need no converting."""

from corpusmill.io.formats.format import Format

HTML = Format(
    "HTML",
    (".html", ".htm", ".xhtml", ".shtml", ".php", ".asp", ".aspx", ".jsp"),
    "html",
    media_types=("text/html", "application/xhtml+xml"),
)
XML = Format(
    "XML", (".xml", ".rss", ".atom", ".tei"), "xml", media_types=("text/xml", "application/xml")
)
TEXT = Format("text", (".txt", ".text", ".rst"), "text", media_types=("text/plain",))

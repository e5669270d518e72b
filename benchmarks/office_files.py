"""The smallest PDF and office files that their readers take."""

import io
import zipfile
import zlib
from collections.abc import Mapping

_OPEN_XML = "http://schemas.openxmlformats.org"
_OPEN_DOCUMENT = "urn:oasis:names:tc:opendocument:xmlns"


def lines(*sized: tuple[int, str] | None) -> bytes:
    """A PDF page's content, from each line's font size and text. None leaves a gap."""
    content, y = b"", 750.0
    for line in sized:
        y -= 1.2 * (line[0] if line else 11)
        if line:
            content += b"BT /F %d Tf 50 %d Td (%s) Tj ET\n" % (line[0], y, line[1].encode("cp1252"))
    return content


def pdf(
    *pages: bytes, title: str = "", is_locked: bool = False, packed: bytes | None = None
) -> bytes:
    font = b"<</F <</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>> >>"
    kids = b" ".join(b"%d 0 R" % (4 + 2 * place) for place in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages)),
        b"<</Title (%s)>>" % title.encode(),
    ]
    for content in pages:
        stream = packed or zlib.compress(content)
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]"
            b"/Resources<</Font %s>>/Contents %d 0 R>>" % (font, len(objects) + 2),
            b"<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream" % (len(stream), stream),
        ]
    file, table = io.BytesIO(), b"0000000000 65535 f \n"
    file.write(b"%PDF-1.4\n")
    for number, each in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % file.tell()
        file.write(b"%d 0 obj\n%s\nendobj\n" % (number, each))
    key = b"a" * 32
    lock = b"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>" % (key, key)
    size, start = len(objects) + 1, file.tell()
    file.write(b"xref\n0 %d\n%strailer\n" % (size, table))
    file.write(b"<</Size %d/Root 1 0 R/Info 3 0 R%s>>\n" % (size, lock * is_locked))
    return file.getvalue() + b"startxref\n%d\n%%%%EOF" % start


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text, zipfile.ZIP_STORED if name == "mimetype" else None)
    return content.getvalue()


def docx(heading: str, text: str, title: str = "") -> bytes:
    word = f'xmlns:w="{_OPEN_XML}/wordprocessingml/2006/main"'
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{_OPEN_XML}/package/2006/content-types">'
            f'<Override PartName="/word/document.xml" ContentType="{kind}"/></Types>',
            "_rels/.rels": _relationship("word/document.xml", "officeDocument"),
            "word/document.xml": f'<w:document {word}><w:body><w:p><w:pPr><w:outlineLvl w:val="0"/>'
            f"</w:pPr><w:r><w:t>{heading}</w:t></w:r></w:p><w:p><w:r><w:t>{text[:2]}</w:t></w:r>"
            f"<w:r><w:rPr><w:b/></w:rPr><w:t>{text[2:]}</w:t></w:r></w:p></w:body></w:document>",
            "docProps/core.xml": f'<p xmlns:dc="urn:dc"><dc:title>{title}</dc:title></p>',
        }
    )


def odt(heading: str, text: str, is_locked: bool = False) -> bytes:
    spaces = " ".join(f'xmlns:{x}="{_OPEN_DOCUMENT}:{x}:1.0"' for x in ("office", "text"))
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "META-INF/manifest.xml": f'<m:manifest xmlns:m="{_OPEN_DOCUMENT}:manifest:1.0">'
            f'<m:file-entry m:full-path="content.xml">{"<m:encryption-data/>" * is_locked}'
            "</m:file-entry></m:manifest>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:text>"
            f'<text:h text:outline-level="1">{heading}</text:h><text:p>{text}</text:p>'
            "</office:text></office:body></office:document-content>",
        }
    )


def odp(heading: str, text: str) -> bytes:
    names = {"office": "office", "text": "text", "draw": "drawing"}
    spaces = " ".join(f'xmlns:{x}="{_OPEN_DOCUMENT}:{name}:1.0"' for x, name in names.items())
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.presentation",
            "content.xml": f"<office:document-content {spaces}><office:body><office:presentation>"
            f"<draw:page><draw:frame><draw:text-box><text:p>{heading}</text:p><text:p>{text}"
            "</text:p></draw:text-box></draw:frame></draw:page></office:presentation>"
            "</office:body></office:document-content>",
        }
    )


def pptx(heading: str, text: str) -> bytes:
    relations = f"{_OPEN_XML}/officeDocument/2006/relationships"
    spaces = (
        f'xmlns:p="{_OPEN_XML}/presentationml/2006/main" '
        f'xmlns:a="{_OPEN_XML}/drawingml/2006/main" xmlns:r="{relations}"'
    )
    lines = "".join(f"<a:p><a:r><a:t>{each}</a:t></a:r></a:p>" for each in (heading, text))
    return zipped(
        {
            "_rels/.rels": _relationship("ppt/presentation.xml", "officeDocument"),
            "ppt/_rels/presentation.xml.rels": _relationship("slides/slide1.xml", "slide"),
            "ppt/presentation.xml": f'<p:presentation {spaces}><p:sldIdLst><p:sldId id="256" '
            'r:id="a"/></p:sldIdLst></p:presentation>',
            "ppt/slides/slide1.xml": f"<p:sld {spaces}><p:cSld><p:spTree><p:sp><p:txBody>{lines}"
            "</p:txBody></p:sp></p:spTree></p:cSld></p:sld>",
        }
    )


def _relationship(target: str, kind: str) -> str:
    return (
        f'<Relationships xmlns="{_OPEN_XML}/package/2006/relationships"><Relationship Id="a" '
        f'Target="{target}" Type="{_OPEN_XML}/officeDocument/2006/relationships/{kind}"/>'
        "</Relationships>"
    )


def epub(heading: str, text: str) -> bytes:
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": f'<container xmlns="{_OPEN_DOCUMENT}:container"><rootfiles>'
            '<rootfile full-path="a.opf"/></rootfiles></container>',
            "a.opf": '<package xmlns="http://www.idpf.org/2007/opf"><manifest><item id="a" '
            'href="a.xhtml" media-type="application/xhtml+xml"/></manifest><spine>'
            '<itemref idref="a"/></spine></package>',
            "a.xhtml": f'<html xmlns="http://www.w3.org/1999/xhtml"><body><h1>{heading}</h1>'
            f"<p>{text}</p></body></html>",
        }
    )


def rtf(heading: str, text: str) -> bytes:
    coded = "".join(x if x.isascii() else f"\\'{x.encode('cp1252').hex()}" for x in text)
    return rb"{\rtf1\ansi\ansicpg1252\pard\outlinelevel0 %s\par\pard %s\par}" % (
        heading.encode(),
        coded.encode(),
    )

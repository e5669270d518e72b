"""An e-mail or a newsgroup post: its subject and its body, without other headers or attachments."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import Message
from html import escape
from typing import cast

from corpusmill.io.decoding import Decoded, decode
from corpusmill.io.formats.format import Converted, Format, Hints

MEDIA_TYPE = "message/rfc822"
_HEADER = re.compile(rb"(?:From [^\n]*\n)?(?:[\w.-]++:[^\n]*+\n(?:[ \t][^\n]*+\n)*+)++")
_SENDER = re.compile(rb"^from:.*(\n[ \t].*)?(@| at )", re.IGNORECASE | re.MULTILINE)
# A letter may open with From and Subject too, but nobody types these.
_OF_A_MAILER = re.compile(
    rb"^(message-id|mime-version|received|return-path|content-type|newsgroups|lines):",
    re.IGNORECASE | re.MULTILINE,
)
_BLANK_LINE = re.compile(r"\n\s*\n")


def decode_part(part: Message, hints: Hints) -> Decoded:
    content = cast("bytes", part.get_payload(decode=True))
    return hints._replace(charset=part.get_content_charset()).decode(content)


def _is_mail(start: bytes) -> bool:
    header = _HEADER.match(start)
    return bool(header and _SENDER.search(header[0]) and _OF_A_MAILER.search(header[0]))


def _convert(content: bytes, hints: Hints) -> Converted:
    message = email.message_from_bytes(content)
    raw = next((value for name, value in message.raw_items() if name.lower() == "subject"), "")
    subject = hints.decode(raw.encode("ascii", "surrogateescape")).text
    title = str(email.policy.default.header_fetch_parse("subject", subject))
    title = title.encode(errors="replace").decode()  # it can hold half of a character
    parts = list(_bodies(message))
    bodies = [decode_part(part, hints) for part in parts] or [decode(b"")]
    if all(part.get_content_subtype() != "html" for part in parts):  # its lines stay lines
        text = "\n\n".join([title, *(body.text for body in bodies)])
        return Converted.of(bodies[0], text)._replace(title=title, is_plain=True)
    pieces = [f"<title>{escape(title)}</title>"]
    for part, body in zip(parts, bodies, strict=True):
        paragraphs = (f"<p>{escape(each)}</p>" for each in _BLANK_LINE.split(body.text))
        pieces += [body.text] if part.get_content_subtype() == "html" else paragraphs
    return Converted.of(bodies[0], "".join(pieces))


def _bodies(message: Message) -> Iterator[Message]:
    """Of alternatives it takes one that quotes with >, or else the last, as mail programs do."""
    if message.get_content_disposition() == "attachment":
        return
    if message.is_multipart():
        parts = [list(_bodies(part)) for part in cast("list[Message]", message.get_payload())]
        if message.get_content_subtype() == "alternative":
            quoting = [own for own in parts if own and _quotes(own[0])]
            parts = quoting[:1] or list(filter(None, parts))[-1:]
        yield from (body for own in parts for body in own)
    elif message.get_content_maintype() == "multipart" or (  # whose boundary is lost
        message.get_content_type() in ("text/plain", "text/html")
    ):
        yield message


def _quotes(part: Message) -> bool:
    content = cast("bytes", part.get_payload(decode=True))
    return part.get_content_subtype() == "plain" and b"\n>" in b"\n" + content


MAIL = Format("e-mail", (".eml",), "structured", _convert, _is_mail, (MEDIA_TYPE,))

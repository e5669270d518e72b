"""A JSON file that is one document: the field that documents.text_column names, or all strings."""

from collections.abc import Iterator

from corpusmill.io.formats.format import Converted, Format, Hints
from corpusmill.io.grids.json_tables import parse_json

NO_FIELD = "all its strings were read, since it has no field that documents.text_column names"


def _text(content: bytes, hints: Hints) -> Converted:
    decoded = hints.decode(content)
    strings = list(_strings(parse_json(decoded.text, float), ""))
    wanted = f".{hints.text_field}".casefold()
    nested = [text for name, text in strings if name.endswith(wanted)]
    everything = [text for _, text in strings]
    # A field of that name further in may be a hashtag's or a caption's, beside the real text.
    is_main = sum(map(len, nested)) >= max(map(len, everything), default=0)
    texts = [text for name, text in strings if name == wanted] or (nested if is_main else [])
    converted = Converted.of(
        decoded, "\n\n".join(texts or everything).encode(errors="replace").decode()
    )
    return converted if texts else converted._replace(note=NO_FIELD)


def _strings(value: object, name: str) -> Iterator[tuple[str, str]]:
    """Each after its dotted name."""
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from _strings(each, f"{name}.{key.casefold()}")
    elif isinstance(value, list):
        for each in value:
            yield from _strings(each, name)


JSON = Format("JSON", (".json",), "text", _text)

"""Tells the language of a text, as its ISO 639-1 code."""

from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import nlargest

from corpusmill.corpus.document import Content
from corpusmill.corpus.language_model import likeliest_languages

ENGLISH = "en"
_NAMED = """
    ar:Arabic bg:Bulgarian bn:Bengali ca:Catalan cs:Czech da:Danish de:German el:Greek en:English
    es:Spanish fa:Persian fi:Finnish fr:French he:Hebrew hi:Hindi hr:Croatian hu:Hungarian
    id:Indonesian it:Italian ja:Japanese ko:Korean nl:Dutch no:Norwegian pl:Polish pt:Portuguese
    ro:Romanian ru:Russian sk:Slovak sv:Swedish th:Thai tr:Turkish uk:Ukrainian vi:Vietnamese
    zh:Chinese
"""
_NAMES = {pair[:2]: pair[3:] for pair in _NAMED.split()}
_CHARACTERS, _SURE = 500, 0.9
# The share of the documents whose language is clear that makes one a language of the corpus.
_LEAST_SHARE = 0.05


def identify(contents: Sequence[Content]) -> list[str | None]:
    """Each one's language, or None where it is too short to tell."""
    return [
        language if probability > _SURE and len(language) == 2 else None
        for language, probability in likeliest_languages(list(map(_sample, contents)))
    ]


def _sample(content: Content) -> str:
    """A page's longest paragraphs or a text's middle: menus are often in another language."""
    if isinstance(content, str):
        start = max(0, (len(content) - _CHARACTERS) // 2)
        sample = content[start : start + _CHARACTERS]
    else:
        sample = " ".join(each[:_CHARACTERS] for each in nlargest(3, content, key=len))
    return " ".join(sample.split()).lower() if any(map(str.isalpha, sample)) else ""


def _counted(languages: Iterable[str | None]) -> Counter[str]:
    """`languages` may be a mapping to their counts."""
    return Counter({name: n for name, n in Counter(languages).items() if isinstance(name, str)})


def main_languages(languages: Iterable[str | None]) -> list[str]:
    """Those of a corpus whose documents have these, the commonest first."""
    counts = _counted(languages)
    common = (name for name, count in counts.items() if count >= _LEAST_SHARE * counts.total())
    return sorted(common, key=lambda name: (-counts[name], name))


def is_english(languages: Iterable[str | None]) -> bool:
    """Whether nine in ten are, of the documents whose language is clear."""
    counts = _counted(languages)
    return counts[ENGLISH] >= 0.9 * counts.total()


def language_name(code: str) -> str:
    return _NAMES.get(code, f'the language "{code}"')

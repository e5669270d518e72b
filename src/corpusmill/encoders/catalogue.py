"""The encoders that have been tried, each pinned to the revision that was."""

from typing import NamedTuple


class Known(NamedTuple):
    revision: str
    megabytes: int


ENGLISH = "intfloat/e5-small-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
KNOWN = {
    ENGLISH: Known("ffb93f3bd4047442299a41ebb6fa998a38507c52", 134),
    MULTILINGUAL: Known("e8f8c211226b894fcb81acc59f3b34ba3efd5f42", 480),
    "sentence-transformers/all-MiniLM-L6-v2": Known("1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 91),
}
# Of either default, on two cores with int8 instructions. See docs/benchmarks.md.
TOKENS_A_SECOND = 15_000


def default_encoder(*, is_english: bool) -> str:
    return ENGLISH if is_english else MULTILINGUAL

"""Whether `corpusmill init` proposes a pretrained encoder, by the time that it would take."""

from dataclasses import dataclass
from statistics import mean

from corpusmill.corpus.outline import Outline
from corpusmill.encoders.catalogue import KNOWN, TOKENS_A_SECOND, default_encoder
from corpusmill.features.blocks.embeddings import Embeddings

_MOST_MINUTES = 10
# In English. The tokens that open and close a text come on top.
_BYTES_A_TOKEN, _EXTRA_TOKENS = 4.2, 4


@dataclass(frozen=True)
class Encoding:
    model: str
    minutes: float

    @property
    def is_quick(self) -> bool:
        return self.minutes < _MOST_MINUTES

    @property
    def note(self) -> str:
        time = "under a minute" if self.minutes < 1 else f"about {self.minutes:,.0f} min"
        cost = (
            f"downloads the encoder {self.model} ({KNOWN[self.model].megabytes} MB) from "
            f"huggingface.co, once, and takes {time} more on two cores"
        )
        if self.is_quick:
            return (
                f"Set effort to pretrained, for a better model. The first run {cost}. No text "
                "leaves this machine. To stay offline, set effort to counts."
            )
        return f"For a better model, set effort to pretrained. That {cost}."


def plan_encoding(outline: Outline, n_documents: int) -> Encoding:
    most = Embeddings().max_tokens
    sizes = [len(text.encode(errors="replace")) / _BYTES_A_TOKEN for text in outline.texts or [""]]
    tokens = n_documents * mean(min(size + _EXTRA_TOKENS, most) for size in sizes)
    return Encoding(default_encoder(is_english=outline.is_english), tokens / TOKENS_A_SECOND / 60)

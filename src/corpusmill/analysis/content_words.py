"""Tells the words that say what a text is about from those that every text has."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from corpusmill.arrays import BoolArray, Column
from corpusmill.corpus.language import ENGLISH
from corpusmill.features.blocks.words import stop_word_list
from corpusmill.features.tokens import matching

# The general lists for English also hold such words as "research", "world" and "computer".
_ENGLISH = """
    a about above across after again against all almost along already also although always am among
    an and another any anyone anything are aren't around as at be became because become been before
    being below between both but by came can can't cannot come could couldn't did didn't do does
    doesn't doing don't done down during each either else enough etc even ever every few for from
    further get gets getting go goes going got had hadn't has hasn't have haven't having he he's her
    here hers herself him himself his how however i i'd i'll i'm i've if in into is isn't it it's
    its itself just least less let like ll made make many may me might more most much must my myself
    neither never no nor not now of off often on once one only onto or other others our ours
    ourselves out over own per quite rather re really said same say says shall she she's should
    shouldn't since so some something still such than that that's the their theirs them themselves
    then there there's therefore these they they're this those though through thus to too toward
    towards two under until up upon us ve very via was wasn't we we're we've well were weren't what
    when where whether which while who whom whose why will with within without won't would wouldn't
    yet you you'll you're you've your yours yourself
"""
# Two letters or more, or one of a script in which that is a word.
_WORDLIKE = r"^(\p{L}[\p{L}\p{M}\p{N}'.]+|\p{Han})$"


@dataclass(frozen=True)
class ContentWords:
    languages: Sequence[str] = field(default_factory=list)
    # The language of the stemmer that the terms went through, if any.
    stem: str | None = None

    @cached_property
    def _stop_words(self) -> Column:
        words = []
        for language in self.languages or [ENGLISH]:
            words += _ENGLISH.split() if language == ENGLISH else stop_word_list(language) or []
        if self.stem:
            import Stemmer

            words += Stemmer.Stemmer(self.stem).stemWords(words)
        return pa.array(words, pa.string())

    def among(self, terms: Column) -> BoolArray:
        """Which of the terms are single content words."""
        is_stop_word = pc.is_in(terms, self._stop_words).to_numpy(zero_copy_only=False)
        return matching(terms, _WORDLIKE) & ~is_stop_word

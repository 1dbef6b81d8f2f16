"""Cut passages into sentences, and sentences into overlapping chunks that fit a token budget."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from aime_appliance.analysis.tongue import Tongue, tongue_of
from aime_appliance.records import Passage

SENTENCE_TOKENS = 120
OVERLAP_SHARE = 0.08
# Not after an initial, a title or an ordinal such as "3. März".
_SENTENCE_END = re.compile(
    r"(?<=[.!?…])(?<!\b\w\.)(?<!\b\d\d\.)(?<!\b[DM][rs]\.)(?<!\bProf\.)(?<!\bNr\.)\s+(?![a-zа-яäöü])|(?<=[。！？])"
)


def tokens(text: str) -> int:
    """An estimate on the high side: the worker has no tokenizer, and the models' tokenizers differ."""
    wide = len(text.encode()) - len(text)
    dense = len(re.findall(r"[\d\W]", text)) - text.count(" ")
    return round(len(text) / 3.8 + wide * 0.22 + dense * 0.5) + 1


@dataclass(frozen=True)
class Sentence:
    passage: int  # its index: notes never hold a speaker, so speakers can change without the model
    text: str
    tongue: Tongue

    @cached_property
    def tidy(self) -> str:
        return self.tongue.without_fillers(self.text)

    @cached_property
    def stems(self) -> frozenset[str]:
        return self.tongue.stems(self.text)

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.tongue.terms(self.text)

    @property
    def telling(self) -> frozenset[str]:
        return self.terms - self.tongue.wording

    @property
    def asks(self) -> bool:
        return self.text.endswith("?")

    @property
    def quotable(self) -> bool:
        return len(self.text.split()) >= 3 or len(self.stems) >= 3

    @cached_property
    def shown(self) -> str:
        """What the model reads of it: nothing of a mere "Mm-hmm, yeah"."""
        matters = self.terms or self.has("refusal") or self.has("assent")
        return self.tidy if matters or not self.tongue.has_cues else ""

    @cached_property
    def cost(self) -> int:
        return tokens(self.shown) if self.shown else 0

    def has(self, cue: str) -> bool:
        return bool(self.tongue.cue(cue, self.tidy))


def sentences_of(passage: Passage, index: int, language: str) -> list[Sentence]:
    tongue = tongue_of(passage.text, language)
    pieces = (piece for sentence in _SENTENCE_END.split(passage.text) for piece in _within_limit(sentence))
    return [Sentence(index, piece, tongue) for piece in pieces if piece]


def _within_limit(text: str) -> Iterator[str]:
    """Halve an endless sentence at a comma, else at a space, else anywhere."""
    if tokens(text) <= SENTENCE_TOKENS:
        yield text.strip()
        return
    quarter = len(text) // 4
    cut = (
        text.find(", ", quarter, 3 * quarter) + 1
        or text.find(" ", 2 * quarter, 3 * quarter) + 1
        or 2 * quarter
    )
    yield from _within_limit(text[:cut])
    yield from _within_limit(text[cut:])


def chunks(sentences: Sequence[Sentence], budget: int) -> Iterator[range]:
    """All but the last stay the same when sentences are added, so a meeting can be read as it goes."""
    first = spent = 0
    for index, sentence in enumerate(sentences):
        if spent and spent + sentence.cost > budget:
            yield range(first, index)
            earliest, first, spent = first + 1, index, 0
            while first > earliest and spent + sentences[first - 1].cost <= budget * OVERLAP_SHARE:
                first -= 1
                spent += sentences[first].cost
        spent += sentence.cost
    if spent:
        yield range(first, len(sentences))


def shown(sentences: Sequence[Sentence]) -> str:
    """A passage a line."""
    passages = groupby(
        (sentence for sentence in sentences if sentence.shown), lambda sentence: sentence.passage
    )
    return "\n".join(" ".join(sentence.shown for sentence in passage) for _, passage in passages)

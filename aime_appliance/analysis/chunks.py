"""Cut passages into sentences, and sentences into overlapping chunks that end where the topic changes."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, pairwise

from aime_appliance.analysis.tongue import Tongue, tongue_of
from aime_appliance.records import Passage

SENTENCE_TOKENS = 120
MAX_QUOTED_WORDS = 28
OVERLAP_SHARE = 0.03
EARLIEST_CUT, LATEST_CUT = 0.6, 0.9  # of the budget
TOPIC_SENTENCES = 14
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
    printed: bool = False

    @cached_property
    def tidy(self) -> str:
        return self.text.replace("\t", " | ") if self.printed else self.tongue.without_fillers(self.text)

    @cached_property
    def plain(self) -> str:
        return self.tidy if self.printed else self.tongue.without_crutches(self.tidy)

    @cached_property
    def stems(self) -> frozenset[str]:
        return self.tongue.stems(self.text)

    @cached_property
    def terms(self) -> frozenset[str]:
        return self.tongue.terms(self.text)

    @cached_property
    def telling(self) -> frozenset[str]:
        return self.terms - self.tongue.wording

    @property
    def asks(self) -> bool:
        return self.text.endswith("?")

    @property
    def quotable(self) -> bool:
        return len(self.text.split()) >= 3 or (self.tongue.unspaced and len(self.stems) >= 3)

    @cached_property
    def is_fluent(self) -> bool:
        """Whole, short and said without stumbling."""
        whole = self.text.endswith((".", "?", "!", "。")) and not self.text[0].islower()
        short = len(self.text.split()) <= MAX_QUOTED_WORDS
        return (
            whole and short and self.plain == self.text and not (self.has("vague") or self.has("in_meeting"))
        )

    @cached_property
    def stands_alone(self) -> bool:
        """Whether it will do as an item, as it was spoken."""
        return self.is_fluent and len(self.telling) > 1 and not (self.asks or self.has("pronoun"))

    @cached_property
    def shown(self) -> str:
        """What the model reads of it: nothing of a mere "Mm-hmm, yeah"."""
        matters = len(self.terms) > 1 or self.has("settled") or not self.tongue.has_cues
        return self.plain if matters else ""

    @cached_property
    def cost(self) -> int:
        return tokens(self.shown) if self.shown else 0

    def has(self, cue: str) -> bool:
        if cue not in self._cues:
            self._cues[cue] = bool(self.tongue.cue(cue, self.plain))
        return self._cues[cue]

    @cached_property
    def _cues(self) -> dict[str, bool]:
        return {}


def sentences_of(passage: Passage, index: int, language: str) -> list[Sentence]:
    tongue = tongue_of(passage.text, language)
    printed = passage.page is not None
    whole = [passage.text] if printed and "\t" in passage.text else _SENTENCE_END.split(passage.text)  # a row
    clauses = (part for sentence in whole for part in _by_task(sentence, tongue))
    pieces = (piece for clause in clauses for piece in _within_limit(clause))
    return [Sentence(index, piece, tongue, printed) for piece in pieces if piece]


def _by_task(text: str, tongue: Tongue) -> Iterator[str]:
    """One breath often hands out several tasks."""
    cuts = [0, *(found.start() for found in tongue.cues("next_task", text)), len(text)]
    return (text[start:stop] for start, stop in pairwise(cuts))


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
    first = 0
    while (beyond := _beyond(sentences, first, budget)) < len(sentences):
        cut = _change_of_topic(sentences, range(first, beyond), budget)
        yield range(first, cut)
        earliest, first, repeated = first + 1, cut, 0
        while (
            first > earliest and (repeated := repeated + sentences[first - 1].cost) <= budget * OVERLAP_SHARE
        ):
            first -= 1
    if any(sentence.cost for sentence in sentences[first:]):
        yield range(first, len(sentences))


def _beyond(sentences: Sequence[Sentence], first: int, budget: int) -> int:
    """The first sentence that does not fit."""
    spent = accumulate(sentences[index].cost for index in range(first, len(sentences)))
    return next((index for index, total in enumerate(spent, first) if total > budget), len(sentences))


def _change_of_topic(sentences: Sequence[Sentence], room: range, budget: int) -> int:
    """Where the words before and after have least in common, or someone announces the next subject."""

    def cohesion(cut: int) -> float:
        before, after = (
            frozenset[str]().union(
                *(s.terms - s.tongue.harmless for s in [s for s in side if s.cost][:TOPIC_SENTENCES])
            )
            for side in (sentences[room.start : cut][::-1], sentences[cut : room.stop])
        )
        shared = len(before & after) / math.sqrt(len(before) * len(after) + 1)
        within_a_turn = sentences[cut].passage == sentences[cut - 1].passage
        return shared + 0.1 * within_a_turn - 0.2 * sentences[cut].has("next_topic")

    spent = accumulate(sentences[index].cost for index in room[:-1])
    cuts = (
        cut for cut, total in enumerate(spent, room.start + 1) if EARLIEST_CUT <= total / budget <= LATEST_CUT
    )
    return min(cuts, key=cohesion, default=max(room.stop, room.start + 1))


def shown(sentences: Sequence[Sentence]) -> str:
    """A passage a line."""
    passages = groupby(
        (sentence for sentence in sentences if sentence.shown), lambda sentence: sentence.passage
    )
    return "\n".join(" ".join(sentence.shown for sentence in passage) for _, passage in passages)

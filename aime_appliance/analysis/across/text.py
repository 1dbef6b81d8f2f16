"""A source as its sentences, and the way to those that are closest to some words."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from aime_appliance.analysis.chunks import sentences_of
from aime_appliance.analysis.tongue import Tongue, tongue, tongue_of
from aime_appliance.records import Passage, Transcript

CANDIDATES = 12
_CYRILLIC = re.compile("[а-яА-Я]")
_LEADER = re.compile(r"(?:\. ?){8}\s*\d+\s*$")
_NUMERAL = re.compile(r"\d+")


class Span(NamedTuple):
    """A contiguous piece of one passage."""

    passage: int
    first: int
    last: int


@dataclass(frozen=True)
class Line:
    """One sentence, with its place."""

    span: Span
    text: str
    tongue: Tongue
    speaker: str | None

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_of(self.text, self.tongue)


def terms_of(text: str, language: Tongue) -> frozenset[str]:
    return language.stems(text) | frozenset(_NUMERAL.findall(text))


def language_of(typed: str, likely: str) -> Tongue:
    """A line that someone typed may have no empty word to go by, so its script counts too."""
    cyrillic = 2 * len(_CYRILLIC.findall(typed)) > sum(map(str.isalpha, typed))
    if cyrillic != (likely in ("ru", "uk", "bg")):
        return tongue("ru") if cyrillic else tongue_of(typed, "en")
    return tongue_of(typed, likely)


def spoken(lines: Iterable[Line]) -> str:
    """As the model reads it: with the speakers, and without fillers."""
    parts, speaker = [], None
    for line in lines:
        if words := line.tongue.without_fillers(line.text):
            parts += [f"\n{line.speaker}:" if line.speaker and line.speaker != speaker else "", words]
            speaker = line.speaker
    return " ".join(filter(None, parts)).strip()


def spans(lines: Iterable[Line]) -> list[Span]:
    """One for each passage."""
    found: dict[int, Span] = {}
    for span in sorted(line.span for line in lines):
        found[span.passage] = found.get(span.passage, span)._replace(last=span.last)
    return list(found.values())


def _is_evidence(passage: Passage) -> bool:
    """Neither a model's description nor a line of a table of contents."""
    return not passage.described and not _LEADER.search(passage.text)


class Text:
    """Only the passages that are `wanted`, if given."""

    def __init__(
        self,
        transcript: Transcript,
        wanted: Iterable[int] | None = None,
        pulse: Callable[[], object] = lambda: None,
    ) -> None:
        self.language = transcript.language
        self.lines: list[Line] = []
        self.holding: dict[str, list[int]] = defaultdict(list)
        passages = transcript.passages
        for index in range(len(passages)) if wanted is None else sorted(set(wanted)):
            if 0 <= index < len(passages) and _is_evidence(passages[index]):
                self._add(passages[index], index)
                pulse()

    def _add(self, passage: Passage, index: int) -> None:
        at = 0
        for sentence in sentences_of(passage, index, self.language):
            first = passage.text.index(sentence.text, at)
            at = first + len(sentence.text)
            line = Line(Span(index, first, at), sentence.text, sentence.tongue, passage.speaker)
            for term in line.terms:
                self.holding[term].append(len(self.lines))
            self.lines.append(line)

    def weight(self, term: str) -> float:
        """Rare terms tell more. One that is missing counts as the rarest."""
        return math.log(3 + len(self.lines) / max(len(self.holding.get(term, ())), 1))

    def share(self, terms: frozenset[str], lines: Iterable[Line]) -> float:
        """How much of the terms stands in the lines, or in the names of their speakers."""
        held = frozenset[str]().union(*(n.terms | n.tongue.stems(n.speaker or "") for n in lines))
        return sum(map(self.weight, terms & held)) / (sum(map(self.weight, terms)) or 1)

    def closest(self, terms: frozenset[str], count: int = CANDIDATES) -> list[int]:
        """Positions of lines, the best first. Of equals, a later one may have overruled an earlier one."""
        scores = Counter[int]()
        for term in sorted(terms):
            scores.update(dict.fromkeys(self.holding.get(term, ()), round(100 * self.weight(term))))
        return heapq.nlargest(count, scores, key=lambda at: (scores[at], at))

    def around(self, at: int, before: int, after: int) -> Sequence[Line]:
        """The line with its neighbours, as far as no passage is missing between them."""
        first = last = at
        while first > max(0, at - before) and self._joined(first):
            first -= 1
        while last < min(len(self.lines) - 1, at + after) and self._joined(last + 1):
            last += 1
        return self.lines[first : last + 1]

    def _joined(self, at: int) -> bool:
        return self.lines[at].span.passage - self.lines[at - 1].span.passage <= 1

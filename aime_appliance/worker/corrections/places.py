"""Find a passage again, and a quote in it, after the transcript has changed."""

import re
from collections import defaultdict
from typing import TypeVar

from msgspec.structs import replace
from rapidfuzz import fuzz

from aime_appliance.records import Evidence, Finding, Passage, Placed, place_of

F = TypeVar("F", bound=Finding)
LEAST_LIKENESS = 45  # of 100, between a quote and what has become of it
SENTENCE_END = re.compile(r"(?<=[.?!…])\s+")


def overlap(one: Placed, other: Placed) -> float:
    """The share of the longer one's time that both have."""
    if one.start is None or one.end is None or other.start is None or other.end is None:
        return 0
    longer = max(one.end - one.start, other.end - other.start, 1e-3)
    return max(min(one.end, other.end) - max(one.start, other.start), 0) / longer


class Places:
    def __init__(self, passages: list[Passage]) -> None:
        self.passages = passages
        self._at: dict[object, list[int]] = defaultdict(list)
        for index, passage in enumerate(passages):
            self._at[_spot(passage)].append(index)

    def find(self, placed: Placed, text: str, least_overlap: float = 0) -> int | None:
        """Several passages may share a page or a subtitle. The text then decides."""
        candidates = self._at.get(_spot(placed)) or [
            index for index, passage in enumerate(self.passages) if overlap(placed, passage) > least_overlap
        ]

        def likeness(index: int) -> tuple[bool, bool, float]:
            there = self.passages[index].text
            return text == there, text in there, fuzz.partial_ratio(text, there)

        return max(candidates, key=likeness, default=None)

    def requoted(self, finding: F) -> F:
        """With its evidence as the transcript has it now. What is no longer there is left out."""
        found = (self._requoted(evidence) for evidence in finding.evidence)
        return replace(finding, evidence=list(dict.fromkeys(filter(None, found))))

    def _requoted(self, evidence: Evidence) -> Evidence | None:
        if (index := self.find(evidence, evidence.quote)) is None:
            return None
        passage = self.passages[index]
        if not (quote := quote_in(passage.text, evidence.quote)):
            return None
        return replace(evidence, quote=quote, speaker=passage.speaker, **place_of(passage))


def quote_in(text: str, quote: str) -> str | None:
    """The quote if it is still there, or else the sentences that are most like it."""
    return quote if re.search(rf"(?<!\w){re.escape(quote)}(?!\w)", text) else sentences_like(text, quote)


def sentences_like(text: str, quote: str) -> str | None:
    breaks = list(SENTENCE_END.finditer(text))
    starts, ends = [0, *(found.end() for found in breaks)], [*(found.start() for found in breaks), len(text)]
    reach = len(SENTENCE_END.findall(quote)) + 2
    runs = [text[start:end] for first, start in enumerate(starts) for end in ends[first : first + reach]]
    best = max(runs, key=lambda run: fuzz.ratio(quote, run))
    return best if fuzz.partial_ratio(quote, best) >= LEAST_LIKENESS else None


def _spot(placed: Placed) -> object:
    return placed.start, placed.end, placed.line, placed.page

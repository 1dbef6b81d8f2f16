"""Which pages and sentences bear on a task, by the words that they share with it."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from aime_appliance.analysis.across import figures
from aime_appliance.analysis.chunks import tokens
from aime_appliance.analysis.tongue import KNOWN, WORD, Tongue
from aime_appliance.analysis.tongue import tongue as tongue_named
from aime_appliance.records import Evidence, Passage

LONG_TOKENS = 30_000  # about 40 pages
BUDGET_TOKENS = 12_000  # what is read of a long document: a quarter of an hour on the board
HEADING_REACH = 3  # passages
WORTH_READING = 0.25  # of the best page's score
# Words of a request, which say nothing of its subject.
_REQUEST = re.compile(
    r"(?:summar|analy[sz]|overview|report|document|pdf|explain|describ|extract|recommend|mention|"
    r"zusammen|überblick|bericht|dokument|erklär|beschreib|empf[ei]|wichtig|kern(?:punkt|aussag)|"
    r"кратк|резюм|(?:про)?анализ|обзор|отч[её]т|документ|объясн|опиш|рекоменд|изложи|главн|основн)\w*"
    r"|(?:list|find|give|tell|write|says?|main|key|points?|findings?|text|paper|please|short|brief|important|"
    r"fass\w{0,2}|nenne|sagt|steht|найди\w*|перечисли\w*|сделай\w*|говорится)"
)
_PARTS = re.compile(r"[?;,\n]|\s(?:and|und|sowie|и)\s")
_CONTENTS = re.compile(r"(?:\. ?){8,}\s*[\divx]+$")


def is_content(passage: Passage) -> bool:
    """Not a line of a table of contents, nor a number on a chart's axis."""
    return any(map(str.isalpha, passage.text)) and not _CONTENTS.search(passage.text[-40:])


def is_heading(text: str) -> bool:
    return len(text) < 70 and len(text.split()) <= 7 and "\t" not in text and text[-1:] not in ".!?;,"


def is_all_words(row: str) -> bool:
    return all(sum(map(str.isalpha, cell)) > sum(map(str.isdigit, cell)) for cell in row.split("\t"))


def _tells(word: str) -> bool:
    """A task need not be in the document's language."""
    return all(tongue_named(code).is_content(word) for code in KNOWN)


class Subject:
    """A task's words, each weighted by how few of the document's passages have it."""

    def __init__(self, request: str, passages: Sequence[Passage], tongue: Tongue) -> None:
        self._tongue = tongue
        questions = list(map(figures.parsed, _PARTS.split(request)))
        self._figures = {q.figure.pattern: q.figure for q in questions if q.figure}  # each counts as a word
        parts = list(filter(None, map(self._roots_of, questions)))
        self._roots = frozenset[str]().union(*parts)
        self._words = self._roots - self._figures.keys()
        self._parts = [part if part & self._words else part | self._words for part in parts]  # "and by when?"
        self._match = lru_cache(50_000)(self._matched)
        self._hits = list(self._hits_under_headings(passages)) if self._words else []
        spread = Counter(root for hits in self._hits for root in set(hits))
        self._weights = {root: math.log(1 + len(passages) / count) for root, count in spread.items()}
        self._passages = passages
        kinds = set(self._hits)
        self._best = {
            part: max((self._sum(hits, part) for hits in kinds), default=0)
            for part in (*self._parts, self._roots)
        }
        self.found_share = len(spread.keys() & self._words) / max(len(self._words), 1)
        self._by_page: dict[int | None, list[tuple[float, Passage]]] = {}
        for score, passage in self.passages():
            self._by_page.setdefault(passage.page, []).append((score, passage))

    def __bool__(self) -> bool:
        return bool(self._words)

    def score(self, text: str) -> float:
        return self._score(self._hits_in(text))

    def score_of(self, evidence: Evidence) -> float:
        """By its own words, and by those of its paragraph and heading."""
        around = (score for score, p in self._by_page.get(evidence.page, []) if evidence.quote in p.text)
        return self.score(evidence.quote) + max(around, default=0)

    def passages(self) -> list[tuple[float, Passage]]:
        """Those with any of the words, the best first."""
        scored = ((self._score(hits), p) for hits, p in zip(self._hits, self._passages, strict=False) if hits)
        return sorted(scored, key=lambda pair: -pair[0])

    def pages(self) -> list[int]:
        """Those worth reading, the best first. Words that stand together count the most."""
        scores: dict[int, list[float]] = {}
        for score, passage in self.passages():
            scores.setdefault(passage.page or 0, []).append(score)
        totals = {
            page: sum(s / 2**rank for rank, s in enumerate(found[:4])) for page, found in scores.items()
        }
        best = max(totals.values(), default=0)
        return sorted(
            (page for page in totals if totals[page] >= WORTH_READING * best), key=lambda p: -totals[p]
        )

    def _roots_of(self, part: figures.Question) -> frozenset[str]:
        asked = (w for w in WORD.findall(part.subject) if _tells(w) and not _REQUEST.fullmatch(w.lower()))
        figure = [part.figure.pattern] if part.figure else []
        return frozenset([*map(self._tongue.root, asked), *re.findall(r"\d{2,}", part.subject), *figure])

    def _score(self, hits: Sequence[str]) -> float:
        """Up to 1 for the part of the task that it suits best, and up to a half for the whole."""
        shares = {part: self._sum(hits, part) / best for part, best in self._best.items() if best}
        return max(shares.values(), default=0) + shares.get(self._roots, 0) / 2

    def _sum(self, hits: Sequence[str], part: frozenset[str]) -> float:
        found = part.intersection(hits)
        return math.fsum(self._weights.get(r, 0) * (1 + math.log(min(hits.count(r), 4)) / 4) for r in found)

    def _hits_under_headings(self, passages: Iterable[Passage]) -> Iterator[tuple[str, ...]]:
        """A heading's words count for what follows it too, and those of a table's head for its rows."""
        inherited: tuple[str, ...] = ()
        distance = tabs = 0
        for passage in passages:
            hits, distance = self._hits_in(passage.text), distance + 1
            before, tabs = tabs, passage.text.count("\t")
            if is_heading(passage.text) or (tabs and tabs != before and is_all_words(passage.text)):
                inherited, distance = hits, 0
            elif tabs and tabs == before:
                distance = 1
            hits += inherited if 0 < distance <= HEADING_REACH else ()
            yield hits if self._words.intersection(hits) else ()  # a figure alone may be of anything

    def _hits_in(self, text: str) -> tuple[str, ...]:
        words = filter(None, map(self._match, re.findall(r"\w+", text)))
        return *words, *(key for key, figure in self._figures.items() if figure.search(text))

    def _matched(self, word: str) -> str:
        """The task's word that this is a form of or, in German, a compound of."""
        if (root := self._tongue.root(word)) in self._words:
            return root
        for own in sorted(self._words):
            if len(own) > 5 and own[:6] == root[:6] and not own.isdecimal():
                return own
            if self._tongue.code == "de" and len(own) > 3 and own in root:
                return own
        return ""


def chosen_pages(passages: Sequence[Passage], subject: Subject) -> set[int]:
    """All of a short document. Of a long one the best pages or, if none stands out, an even sample."""
    costs: Counter[int] = Counter()
    for passage in passages:
        costs[passage.page or 0] += tokens(passage.text)
    if not subject or costs.total() <= LONG_TOKENS:
        return set(costs)
    chosen, spent = set[int](), 0
    for page in subject.pages() or list(costs)[:: math.ceil(costs.total() / BUDGET_TOKENS)]:
        if chosen and spent + costs[page] > BUDGET_TOKENS:
            break
        chosen.add(page)
        spent += costs[page]
    return chosen

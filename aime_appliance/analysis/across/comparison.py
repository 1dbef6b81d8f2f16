"""Where sources agree, conflict and differ. Code pairs the sentences; the model judges the doubtful few."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Literal, NamedTuple, get_args

from aime_appliance.analysis.across import agreement
from aime_appliance.analysis.across.model import Model
from aime_appliance.analysis.across.text import Line, Span, Text, spans
from aime_appliance.analysis.chunks import tokens
from aime_appliance.analysis.tongue import Tongue

Relation = Literal["conflicts", "differences", "agreements"]
FEWEST_TERMS = 3
ONE_SUBJECT = 0.4  # the cosine of two sentences' terms
REWORDED = 0.6
RENAMED = 3
RECURRING = 4
COMMON = 300  # a term in more sentences than this finds no partners, which keeps the cost linear
JUDGED_PAIRS = 30
QUOTE_TOKENS = 170
ONLY_PER_DIALOGUE = 15  # two conversations differ in nearly every sentence
_CONNECTIVE = r"^\w+, "  # "However, "
_ARTICLES = frozenset(("a", "an", "the", "this", "these", "those"))
_WORDS_AND_FIGURES = re.compile(r"[-−]?\d+(?:[.,]\d+)*|\w+|[%€$£₽<>?]")


Place = tuple[int, int]  # a source, and a line of it
_Sides = tuple[list[Place], list[Place]]


class Quote(NamedTuple):
    source: int
    spans: list[Span]


class Found(NamedTuple):
    pairs: dict[Relation, list[tuple[Quote, Quote]]]
    only: list[list[Quote]]  # for each source, the most telling first
    passed_over: int


class _Match(NamedTuple):
    likeness: float
    first: Place
    second: Place


def compare(
    texts: Sequence[Text], cited: Sequence[set[int]], model: Model, progress: Callable[[float], object]
) -> Found:
    """`cited` holds each source's passages that its minutes quote: those matter most."""
    return _Comparison(texts, cited, model, progress).run()


class _Comparison:
    def __init__(
        self,
        texts: Sequence[Text],
        cited: Sequence[set[int]],
        model: Model,
        progress: Callable[[float], object],
    ) -> None:
        self._texts, self._cited, self._model, self._progress = texts, cited, model, progress
        self._pairs: dict[Relation, list[_Sides]] = {relation: [] for relation in get_args(Relation)}
        self._done = 0.0
        self._placed: set[Place] = set()  # lines that have a counterpart
        counts = Counter[str]()
        for text in texts:
            counts.update({term: len(lines) for term, lines in text.holding.items()})
        total = sum(len(text.lines) for text in texts)
        self._weights = {term: math.log(3 + total / count) for term, count in counts.items()}

    def run(self) -> Found:
        sources = list(combinations(range(len(self._texts)), 2))
        matches = [match for pair in sources for match in self._matches(*pair)]
        doubtful = [match for match in matches if not self._same_words(match)]
        judged: dict[_Match, Relation | None] = dict.fromkeys(matches, "agreements")
        judged |= {match: _unjudged(match) for match in doubtful}
        suspects = self._suspects(doubtful)
        asked = [m for m in doubtful if m in suspects or (m.likeness >= REWORDED and self._says_as_much(m))]
        asked.sort(key=lambda m: -m.likeness - (m in suspects) - 0.3 * any(map(self._is_cited, m[1:])))
        for rank, match in enumerate(asked := asked[:JUDGED_PAIRS]):
            judged[match] = self._judged(match, match in suspects)
            self._done = (rank + 1) / len(asked)
            self._pulse()
        for match, relation in judged.items():
            if relation:
                self._add(relation, [match.first], [match.second])
        headings = [match for pair in sources for match in self._headings(*pair)]
        for match in [*headings, *(m for m in matches if judged[m] and m.likeness >= REWORDED)]:
            self._add_what_follows(match)
        only = [self._only(source) for source in range(len(self._texts))]
        kept = [
            quotes[:ONLY_PER_DIALOGUE] if any(line.speaker for line in text.lines) else quotes
            for quotes, text in zip(only, self._texts, strict=True)
        ]
        pairs = {
            relation: [(self._quote(a), self._quote(b)) for a, b in sorted(found, key=self._order(relation))]
            for relation, found in self._pairs.items()
        }
        return Found(pairs, kept, sum(map(len, only)) - sum(map(len, kept)))

    def _pulse(self) -> None:
        """On thousands of pages, the work of code alone could pass for a hang."""
        self._progress(self._done)

    def _line(self, place: Place) -> Line:
        return self._texts[place[0]].lines[place[1]]

    def _weight(self, terms: frozenset[str]) -> float:
        return math.fsum(self._weights[term] for term in terms)

    def _matches(self, first: int, second: int) -> list[_Match]:
        """The likest pairs first, and no sentence twice. One whose partner is taken is not alone either."""
        taken: set[Place] = set()
        matches = []
        for match in sorted(self._candidates(first, second), key=lambda match: -match.likeness):
            if taken.isdisjoint(match[1:]):
                taken.update(match[1:])
                matches.append(match)
            elif match.likeness >= REWORDED:
                self._placed.update(match[1:])
        return matches

    def _headings(self, first: int, second: int) -> list[_Match]:
        """Short lines that both have part the sections. One that each has only once pairs them."""
        ours, theirs = (_short_lines(self._texts[source]) for source in (first, second))
        shared = [text for text in ours if text in theirs]
        for source, lines in ((first, ours), (second, theirs)):
            self._placed.update((source, at) for text in shared for at in lines[text])
        once = (text for text in shared if len(ours[text]) == len(theirs[text]) == 1)
        return [_Match(1, (first, ours[text][0]), (second, theirs[text][0])) for text in once]

    def _candidates(self, first: int, second: int) -> Iterator[_Match]:
        other = self._texts[second]
        weights = [self._weight(line.terms) for line in other.lines]
        for at, line in enumerate(self._texts[first].lines):
            self._pulse()
            if not _states(line):
                continue
            shared = Counter[int]()
            postings = sorted((other.holding.get(term, []) for term in sorted(line.terms)), key=len)
            for holding in [p for p in postings if 0 < len(p) <= COMMON] or [postings[-1][:COMMON]]:
                shared.update(holding)
            for there, _ in shared.most_common(12):
                both = line.terms & other.lines[there].terms
                likeness = self._weight(both) / math.sqrt(self._weight(line.terms) * weights[there])
                shorter = min(len(line.terms), len(other.lines[there].terms))
                if (
                    likeness >= ONE_SUBJECT
                    and _states(other.lines[there])
                    and len(both) >= min(shorter - 1, 3)
                ):
                    yield _Match(likeness, (first, at), (second, there))

    def _wordings(self, match: _Match) -> tuple[str, str, Tongue]:
        """The shorter first: it is the claim, and the other the evidence."""
        self._pulse()
        lines = [self._line(place) for place in match[1:]]
        claim, evidence = sorted((line.tongue.without_fillers(line.text) for line in lines), key=len)
        return claim, evidence, lines[0].tongue

    def _same_words(self, match: _Match, but_for: str = "^") -> bool:
        first, second = (re.sub(but_for, "", text) for text in self._wordings(match)[:2])
        words = (
            [w for w in _WORDS_AND_FIGURES.findall(text.lower()) if w not in _ARTICLES]
            for text in (first, second)
        )
        return next(words) == next(words)

    def _suspects(self, matches: list[_Match]) -> set[_Match]:
        """Those that may be conflicts. A word that is replaced again and again has only been renamed."""
        whole = (m for m in matches if not any(self._line(place).text.endswith(":") for place in m[1:]))
        exchanged = {match: self._exchanged(match) for match in whole}
        times = Counter(exchanged.values())
        return {
            match
            for match, words in exchanged.items()
            if agreement.rival_figures(*self._wordings(match))
            or (match.likeness >= REWORDED and agreement.clashes(*self._wordings(match)))
            or (words and times[words] < RENAMED and not self._same_words(match, but_for=_CONNECTIVE))
        }

    def _exchanged(self, match: _Match) -> frozenset[str]:
        """The two words, if one stands in the other's place and nothing else differs."""
        differing = self._line(match.first).terms ^ self._line(match.second).terms
        return (
            differing if len(differing) == 2 and agreement.replaced(*self._wordings(match)) else frozenset()
        )

    def _says_as_much(self, match: _Match) -> bool:
        return len(self._line(match.first).terms) == len(self._line(match.second).terms)

    def _is_cited(self, place: Place) -> bool:
        return self._line(place).span.passage in self._cited[place[0]]

    def _judged(self, match: _Match, is_suspect: bool) -> Relation | None:
        """As for a claim, code and the model must both say so."""
        claim, evidence, language = self._wordings(match)
        if not self._model.bears_out(evidence, claim):
            return (
                "conflicts" if is_suspect and self._model.contradicts(evidence, claim) else _unjudged(match)
            )
        both_ways = ((claim, evidence), (evidence, claim))
        agree = self._says_as_much(match) and all(
            agreement.follows(one, other, language, self._texts[match.first[0]]) for one, other in both_ways
        )
        return "agreements" if agree else "differences"

    def _add(self, relation: Relation, first: list[Place], second: list[Place]) -> None:
        self._placed.update(first + second)
        self._pairs[relation].append((first, second))

    def _quote(self, places: list[Place]) -> Quote:
        return Quote(places[0][0], spans(map(self._line, places)))

    def _add_what_follows(self, match: _Match) -> None:
        """Where both go on from one sentence in ways of their own, one text has replaced the other."""
        first, second = (self._run_from(source, at + 1) for source, at in match[1:])
        if len(self._terms(first) & self._terms(second)) >= 2 and not self._line(match.first).speaker:
            self._add("differences", first, second)

    def _order(self, relation: Relation) -> Callable[[_Sides], tuple[float, ...]]:
        """Changed figures first, then by how much has changed. Agreements by how much they say."""

        def change(sides: _Sides) -> tuple[float, ...]:
            texts = (" ".join(self._line(place).text for place in side) for side in sides)
            first, second = (self._line(sides[0][0]).tongue.numbers(text, lone_ones=False) for text in texts)
            return first == second, -self._weight(self._terms(sides[0]) ^ self._terms(sides[1]))

        return change if relation != "agreements" else lambda sides: (-self._weight(self._terms(sides[0])),)

    def _terms(self, places: list[Place]) -> frozenset[str]:
        self._pulse()
        return frozenset[str]().union(*(self._line(place).terms for place in places))

    def _run_from(self, source: int, at: int) -> list[Place]:
        """Sentences without a counterpart, as many as make one quote."""
        lines, spent = self._texts[source].lines, 0
        run: list[Place] = []
        for position in range(at, len(lines)):
            spent += tokens(lines[position].text)
            is_apart = lines[position].speaker != lines[at].speaker
            if (source, position) in self._placed or is_apart or (run and spent > QUOTE_TOKENS):
                break
            run.append((source, position))
        return run if len(self._terms(run)) >= FEWEST_TERMS else []

    def _only(self, source: int) -> list[Quote]:
        runs, lines = [], self._texts[source].lines
        for at in range(len(lines)):
            if run := self._run_from(source, at):
                self._placed.update(run)
                runs.append(run)
        if self._cited[source] and any(line.speaker for line in lines):
            runs = [run for run in runs if any(map(self._is_cited, run))]
        return [self._quote(run) for run in sorted(runs, key=self._salience, reverse=True)]

    def _salience(self, run: list[Place]) -> tuple[bool, float]:
        """Figures count, and words that the source comes back to. Those said once are mostly asides."""
        holding = self._texts[run[0][0]].holding
        topical = self._weight(
            frozenset(term for term in self._terms(run) if len(holding[term]) >= RECURRING)
        )
        lines = [self._line(place) for place in run]
        has_amount = any(line.tongue.cue("amount", line.text) for line in lines)
        return any(map(self._is_cited, run)), topical * (1 + has_amount)


def _states(line: Line) -> bool:
    """Unlike a heading, a nod or someone's question. A row of a table may be as short as "Rent 900"."""
    asks = line.speaker and line.text.endswith("?")
    return not asks and len(line.terms) + any(map(str.isdigit, line.terms)) >= FEWEST_TERMS


def _short_lines(text: Text) -> dict[str, list[int]]:
    found = defaultdict(list)
    for at, line in enumerate(text.lines):
        if line.terms and not _states(line) and not line.speaker:
            found[line.text.lower()].append(at)
    return found


def _unjudged(match: _Match) -> Relation | None:
    return "differences" if match.likeness >= REWORDED else None

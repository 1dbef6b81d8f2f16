"""One claim against one source."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from aime_appliance.analysis.across import agreement
from aime_appliance.analysis.across.model import Model
from aime_appliance.analysis.across.text import Line, Span, Text, language_of, spans, spoken, terms_of
from aime_appliance.analysis.tongue import Tongue, tongue
from aime_appliance.protocol.knowledge import Outcome

RELATED = 0.4  # of a claim's weight must stand in a quote, or the model is not even asked
MOST = 0.55
NEARLY_ALL = 0.7
RUNNER_UP = 0.8
WORTH_A_SENTENCE = 0.12
QUOTES_JUDGED = 2
IN_ORDER = 0.6
_PRONOUN = re.compile(r"(?i)(?:they|it|he|she|this|these|er|sie|es|das|dies|он[аои]?|это)\b")


class Judgement(NamedTuple):
    outcome: Outcome
    quotes: list[Span]


class _Quote(NamedTuple):
    share: float
    at: int
    lines: Sequence[Line]


def check(claim: str, source: Text, model: Model) -> Judgement:
    """A claim in another language than the source is translated first."""
    language = language_of(claim, source.language)
    if not any(line.tongue.code == language.code for line in source.lines) or (
        language.code != source.language and not _Claim(claim, language, source, model).quotes
    ):
        language, typed = tongue(source.language), language
        claim = (source.lines and model.translated(claim, typed, language)) or ""
    return _Claim(claim, language, source, model).judge()


class _Claim:
    def __init__(self, text: str, language: Tongue, source: Text, model: Model) -> None:
        self._language, self._source, self._model = language, source, model
        self._text = agreement.plainly(text, language)
        self._terms = terms_of(self._text, language)
        self._near = sorted(self._candidates(), key=self._closeness, reverse=True)
        self.quotes = [quote for quote in self._near if quote.share >= RELATED]

    def judge(self) -> Judgement:
        """Code and the model must both say so, for either outcome."""
        best = [q for q in self.quotes[:QUOTES_JUDGED] if q.share >= self.quotes[0].share * RUNNER_UP]
        doubted = []
        for quote in best:
            evidence = spoken(quote.lines)
            parts = (self._text, evidence, self._language)
            if agreement.rival_figures(*parts) or not self._model.bears_out(evidence, self._text):
                doubted.append(quote)
            elif agreement.follows(*parts, self._source):
                later = self._overruling(quote)
                return Judgement("inconclusive" if later else "supports", spans((later or quote).lines))
        against = next(filter(self._speaks_against, doubted), None)
        return Judgement("contradicts", spans(against.lines)) if against else Judgement("inconclusive", [])

    def _candidates(self) -> Iterator[_Quote]:
        taken: set[Span] = set()
        for at in self._source.closest(self._terms):
            line = self._source.lines[at]
            if line.span not in taken and not line.text.endswith("?"):
                quote = self._quote_at(at)
                taken.update(line.span for line in quote.lines)
                yield quote

    def _quote_at(self, at: int) -> _Quote:
        """A sentence, or two where the other adds enough, or names whom a "they" stands for."""
        alone, before, after = (self._source.around(at, *reach) for reach in ((0, 0), (1, 0), (0, 1)))
        best = _Quote(self._source.share(self._terms, alone), at, alone)
        for pair in (before, after) if best.share < NEARLY_ALL else ():
            if (share := self._source.share(self._terms, pair) - WORTH_A_SENTENCE) > best.share:
                best = _Quote(share, at, pair)
        if best.lines is alone and _PRONOUN.match(alone[0].text) and not self._names_agree(alone):
            return best._replace(lines=before) if self._names_agree(before) else best
        return best

    def _names_agree(self, lines: Sequence[Line]) -> bool:
        return agreement.names_agree(self._text, spoken(lines), self._language, self._source)

    def _closeness(self, quote: _Quote) -> float:
        return quote.share + IN_ORDER * agreement.in_order(self._text, spoken(quote.lines), self._language)

    def _speaks_against(self, quote: _Quote) -> bool:
        parts = (self._text, spoken(quote.lines), self._language)
        is_suspect = agreement.replaced(*parts, loosely=quote.share >= NEARLY_ALL) or (
            quote.share >= MOST and agreement.clashes(*parts)
        )
        return bool(is_suspect) and self._model.contradicts(spoken(quote.lines), self._text)

    def _overruling(self, supporting: _Quote) -> _Quote | None:
        """In a meeting, what is said later may take it back."""
        doubts = (
            quote
            for quote in self._near
            if quote.at > supporting.at
            and quote.share >= supporting.share / 3
            and quote.lines[0].speaker
            and self._language.cue("reversal", spoken(quote.lines))
            and (
                agreement.clashes(self._text, spoken(quote.lines), self._language)
                or agreement.replaced(self._text, spoken(quote.lines), self._language, loosely=True)
            )
        )
        doubt = next(doubts, None)
        return doubt if doubt and not self._model.bears_out(spoken(doubt.lines), self._text) else None

"""A question against the passages that the index found for it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from aime_appliance.analysis import checks
from aime_appliance.analysis.across import agreement
from aime_appliance.analysis.across.model import Model
from aime_appliance.analysis.across.text import Line, Span, Text, spans, spoken, terms_of
from aime_appliance.analysis.chunks import tokens
from aime_appliance.analysis.tongue import WORD, Tongue

RELATED = 0.4
EXCERPTS = 3
EXCERPT_TOKENS = 150
QUOTED_SENTENCES = 3
NEW_WORD_SHARE = 0.34


class Found(NamedTuple):
    text: str | None  # None if the model's wording did not pass the checks
    item: int
    quotes: list[Span]


class _Excerpt(NamedTuple):
    share: float
    item: int
    lines: Sequence[Line]


def keywords(question: str, language: Tongue) -> list[str]:
    """Without the words that only ask, such as "decide" or "discuss", unless there are no others."""
    words = [word for word in WORD.findall(question) if language.is_content(word)]
    telling = [word for word in words if language.stem(word) not in language.wording]
    return (telling or words) + [term for term in terms_of(question, language) if term.isdigit()]


def answer(question: str, language: Tongue, texts: Mapping[int, Text], model: Model) -> Found | None:
    terms = terms_of(" ".join(keywords(question, language)), language)
    names = _names(question, language)
    fitting = {
        item: text for item, text in texts.items() if text.share(names, text.lines) > 0.99 or not names
    }
    near = (excerpt for item, text in fitting.items() for excerpt in _excerpts(terms, item, text))
    best = sorted(near, key=lambda excerpt: (-round(excerpt.share, 1), -excerpt.item))[:EXCERPTS]
    chosen = [excerpt for excerpt in best if excerpt.share >= max(RELATED, best[0].share * 0.6)]
    if not chosen:
        return None
    chosen.sort(key=lambda excerpt: (excerpt.item, excerpt.lines[0].span))
    shown = "\n\n".join(spoken(excerpt.lines) for excerpt in chosen)
    if not (reply := model.sentence("question", text=shown, question=question, language=language.name)):
        return None
    grounded = (
        _grounded(reply, question, language, excerpt, texts[excerpt.item]) for excerpt in chosen[::-1]
    )
    return max(filter(None, grounded), key=lambda found: bool(found.text), default=None)


def _names(question: str, language: Tongue) -> frozenset[str]:
    """What is said of another product or person is no answer. In German, capitals do not tell."""
    capitalised = (word for word in WORD.findall(question)[1:] if word.istitle() and language.code != "de")
    return language.stems(" ".join(capitalised))


def _excerpts(terms: frozenset[str], item: int, text: Text) -> Iterator[_Excerpt]:
    """An answer tends to follow the words of its question."""
    taken: set[Span] = set()
    for at in text.closest(terms):
        if text.lines[at].span not in taken:
            choices = (text.around(at, *reach) for reach in ((1, 4), (1, 3), (1, 2), (1, 1), (0, 1)))
            lines = next((c for c in choices if tokens(spoken(c)) <= EXCERPT_TOKENS), text.around(at, 0, 0))
            taken.update(line.span for line in lines)
            share = (2 * text.share(terms, lines) + text.share(terms, [text.lines[at]])) / 3
            yield _Excerpt(share, item, lines)


def _grounded(reply: str, question: str, language: Tongue, excerpt: _Excerpt, text: Text) -> Found | None:
    """What the reply adds to the question must stand in the excerpt."""
    said = language.terms(reply)
    news = said - language.terms(question) - language.wording
    quoted = _covering(said, news, excerpt.lines, language)
    evidence = spoken(quoted)
    if not quoted or len(news - language.terms(evidence)) > len(news) / 2:
        return None
    plain = agreement.only_names_capitalised(reply, language, text)
    if not checks.invents_nothing(plain, spoken(excerpt.lines), language):
        return None
    sound = checks.supported(plain, evidence, question, language, NEW_WORD_SHARE)
    return Found(reply if sound else None, excerpt.item, spans(quoted))


def _covering(
    said: frozenset[str], news: frozenset[str], lines: Sequence[Line], language: Tongue
) -> list[Line]:
    """The few sentences that hold most of a reply."""
    holds = {line: language.terms(spoken([line])) for line in lines}
    quoted: list[Line] = []
    for _ in range(QUOTED_SENTENCES):
        gains = {line: len(said & terms) + len(said & news & terms) for line, terms in holds.items()}
        if not gains[best := max(gains, key=gains.__getitem__)]:
            break
        quoted.append(best)
        said -= holds[best]
    return sorted(quoted, key=lambda line: line.span)

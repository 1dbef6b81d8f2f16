"""A question against the passages that the index found for it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from aime_appliance.analysis import checks
from aime_appliance.analysis.across import agreement, figures
from aime_appliance.analysis.across.model import Model
from aime_appliance.analysis.across.text import Line, Span, Text, spans, spoken, terms_of
from aime_appliance.analysis.chunks import tokens
from aime_appliance.analysis.tongue import WORD, Tongue

RELATED = 0.4
RUNNER_UP = 0.6
EXCERPTS = 3
EXCERPT_TOKENS = 150
QUOTED_SENTENCES = 3
NEW_WORD_SHARE = 0.34
LINES_LOOKED_AT = 40
FIGURE_SHARE = 0.3  # what the right kind of figure is worth, in a source that has all of the question's words
ALL = 0.99


class Found(NamedTuple):
    text: str | None  # None if the model's wording did not pass the checks
    item: int
    quotes: list[Span]


class _Excerpt(NamedTuple):
    worth: float
    item: int
    lines: Sequence[Line]
    has_the_figure: bool


class _Ground(NamedTuple):
    fit: float
    passes: bool
    item: int
    lines: Sequence[Line]


def keywords(question: str, language: Tongue) -> list[str]:
    """Without the words that only ask, such as "how long" or "decide", unless there are no others."""
    asked = figures.parsed(question)
    words = [word for word in WORD.findall(asked.subject) if language.is_content(word)]
    telling = [word for word in words if language.stem(word) not in language.wording]
    if asked.figure and len(telling) == 1:  # "When does the shop open?" turns on its plain verb
        telling = words
    return (telling or words) + [term for term in terms_of(question, language) if term.isdigit()]


def answer(question: str, language: Tongue, texts: Mapping[int, Text], model: Model) -> Found | None:
    if not (chosen := _chosen(question, language, texts)):
        return None
    shown = "\n\n".join(spoken(excerpt.lines) for excerpt in chosen)
    if not (reply := model.sentence("question", text=shown, question=question, language=language.name)):
        return _speaking_for_themselves(question, language, chosen, texts)
    grounded = [_grounded(reply, question, language, each, texts[each.item]) for each in reversed(chosen)]
    if not (best := max(filter(None, grounded), key=lambda ground: ground.fit, default=None)):
        return _speaking_for_themselves(question, language, chosen, texts)
    is_sound = best.passes and model.bears_out(spoken(best.lines), reply)
    return Found(reply if is_sound else None, best.item, spans(best.lines))


def _speaking_for_themselves(
    question: str, language: Tongue, chosen: list[_Excerpt], texts: Mapping[int, Text]
) -> Found | None:
    """A small model finds no answer where that is "no". So: the last statements with all the words."""
    terms = terms_of(" ".join(keywords(question, language)), language)
    for item in sorted({excerpt.item for excerpt in chosen}, reverse=True):
        lines = [line for line in texts[item].lines if terms <= line.terms and not line.text.endswith("?")]
        if lines and len(terms) > 1:
            return Found(None, item, spans(lines[-QUOTED_SENTENCES:]))
    return None


def _chosen(question: str, language: Tongue, texts: Mapping[int, Text]) -> list[_Excerpt]:
    """In the order in which they were said."""
    names = _names(question, language)
    near = (
        excerpt
        for item, text in texts.items()
        if not names or text.share(names, text.lines) > ALL
        for excerpt in _excerpts(question, language, item, text)
    )
    best = sorted(near, key=lambda excerpt: (-round(excerpt.worth, 1), -excerpt.item))
    chosen = [
        excerpt
        for excerpt in best
        if excerpt.worth >= best[0].worth * RUNNER_UP
        or (excerpt.has_the_figure and excerpt.item == best[0].item)
    ]
    return sorted(chosen[:EXCERPTS], key=lambda excerpt: (excerpt.item, excerpt.lines[0].span))


def _names(question: str, language: Tongue) -> frozenset[str]:
    """What is said of another product or person is no answer. In German, capitals do not tell."""
    capitalised = (word for word in WORD.findall(question)[1:] if word.istitle() and language.code != "de")
    return language.stems(" ".join(capitalised))


def _excerpts(question: str, language: Tongue, item: int, text: Text) -> Iterator[_Excerpt]:
    """An answer tends to follow the words of its question."""
    words = " ".join(keywords(question, language))
    terms, asked = terms_of(words, language), figures.parsed(question)
    bonus = FIGURE_SHARE * (text.share(terms, text.lines) > ALL)

    def worth(at: int) -> float:
        line = text.lines[at]
        in_order = agreement.in_order(words, " ".join(keywords(line.text, language)), language)
        return text.share(terms, [line]) * (1 + asked.is_met_by(line.text) / 2 + in_order / 2)

    taken: set[Span] = set()
    for at in sorted(text.closest(terms, LINES_LOOKED_AT), key=worth, reverse=True):
        choices = (text.around(at, *reach) for reach in ((1, 4), (1, 3), (1, 2), (1, 1), (0, 1), (0, 0)))
        unseen = (lines for lines in choices if taken.isdisjoint(line.span for line in lines))
        lines = next((lines for lines in unseen if tokens(spoken(lines)) <= EXCERPT_TOKENS), ())
        has_the_figure = asked.is_met_by(text.lines[at].text)
        share = text.share(terms, lines) + bonus * has_the_figure
        if lines and share >= RELATED:
            taken.update(line.span for line in lines)
            yield _Excerpt((2 * share + worth(at)) / 3, item, lines, has_the_figure)


def _grounded(reply: str, question: str, language: Tongue, excerpt: _Excerpt, text: Text) -> _Ground | None:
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
    passes = checks.supported(plain, evidence, question, language, NEW_WORD_SHARE)
    fit = passes + agreement.in_order(reply, evidence, language) - len(quoted) / 4
    return _Ground(fit, passes, excerpt.item, quoted)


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

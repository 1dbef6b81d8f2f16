"""What a report says, in its language and in order. The formats only dress it."""

import time
from collections.abc import Iterator
from typing import Literal, NamedTuple

from aime_appliance.protocol.corrections import EVERY_SECTION, Section
from aime_appliance.records import Evidence, Finding, Gap, Minutes, Origin, Passage, Placed, Todo
from aime_appliance.reports import basis
from aime_appliance.reports.words import Words, day, length, person, words_in


class Block(NamedTuple):
    style: Literal["title", "about", "heading", "text", "item", "quote", "speaker", "footer"]
    text: str
    aside: str = ""  # an item's owner and due date, or a speaker's time
    ticked: bool | None = None  # None for an item without a box to tick
    source: str = ""  # who said it, and where


class About(NamedTuple):
    """What the library knows of a report's source."""

    origin: Origin | None = None
    seconds: float | None = None


UNKNOWN = About()
MEETING_ORDER: tuple[Section, ...] = ("decisions", "todos", "open_questions", "key_points")


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def place(placed: Placed, words: Words) -> str:
    if placed.start is not None:
        return clock(placed.start)
    if placed.page is not None:
        printed = f" ({words['printed'].format(placed.printed_page)})" if placed.printed_page else ""
        return words["page"].format(placed.page) + printed
    return words["line"].format(placed.line) if placed.line is not None else ""


def sections(minutes: Minutes) -> list[Section]:
    """Of a meeting, people first want to know what was decided, even if it was nothing."""
    always = MEETING_ORDER if minutes.preset == "meeting" and not minutes.pages else ()
    return [*always, *(name for name in EVERY_SECTION if name not in always and getattr(minutes, name))]


def outline(minutes: Minutes, about: About = UNKNOWN) -> Iterator[Block]:
    words = words_in(minutes.language)
    yield from _head(minutes.title, words.get(f"preset:{minutes.preset}", minutes.preset), about, words)
    if asked := about.origin and about.origin.options.task:
        yield Block("about", f"{words['task']}: {asked}")
    if minutes.participants:
        people = ", ".join(person(name, words) for name in minutes.participants)
        yield Block("about", f"{words['participants']}: {people}")
    if minutes.overview:
        yield Block("text", minutes.overview)
    for section in sections(minutes):
        yield Block("heading", minutes.headings.get(section) or words[section])
        if not (findings := getattr(minutes, section)):
            yield Block("text", words["none"])
        for finding in findings:
            yield from _finding(finding, words, boxes=not minutes.pages)  # a document only advises
    if gaps := [gap for gap in minutes.gaps if gap.page is None or not minutes.pages]:
        yield Block("heading", words["gaps"])
        for gap in gaps:
            reason = words.get(f"gap:{gap.reason}", gap.reason)
            yield Block("item", ": ".join(filter(None, [extent(gap, words), reason])))
    if minutes.pages:
        yield Block("heading", words["basis"])
        yield from (Block("item", line) for line in basis.lines(minutes))
    if minutes.models:
        yield Block("footer", words["made"].format(", ".join(minutes.models)))


def dialogue(title: str, turns: list[Passage], language: str, about: About = UNKNOWN) -> Iterator[Block]:
    words = words_in(language)
    yield from _head(title, words["transcript"], about, words)
    last = None
    for turn in turns:
        who = words["described"] if turn.described else person(turn.speaker or "", words)
        where = place(turn, words) if turn.line is None else ""
        if (who or where) and (turn.page is None or (who, where) != last):
            yield Block("speaker", who or where, where if who else "")
        last = who, where
        yield Block("text", turn.text)
    if any(turn.page is None for turn in turns):
        yield Block("footer", words["tidied"])


def _head(title: str, kind: str, about: About, words: Words) -> Iterator[Block]:
    facts, origin = [kind], about.origin
    if origin and origin.kind == "recording":
        facts.append(
            f"{day(origin.created, words)}, {time.strftime('%H:%M', time.localtime(origin.created))}"
        )
    elif origin:  # the day of a file's import need not be that of its meeting
        facts.append(f"{origin.name}, {words['imported'].format(day(origin.created, words))}")
    if about.seconds:
        facts.append(length(about.seconds, words))
    yield Block("title", title)
    yield Block("about", " · ".join(filter(None, facts)))


def _finding(finding: Finding, words: Words, boxes: bool) -> Iterator[Block]:
    facts, ticked = [], None
    if isinstance(finding, Todo):
        given = {"owner": person(finding.owner or "", words), "due": finding.due}
        facts = [f"{words[key]}: {value}" for key, value in given.items() if value]
        ticked = finding.done if boxes or finding.done else None
    flags = {"done": ticked, "marked": finding.marked, "edited": finding.edited}
    item, quotes = Block("item", finding.text), [_quote(evidence, words) for evidence in finding.evidence]
    if quotes and finding.evidence[0].quote == finding.text:  # once is enough
        item = quotes.pop(0)._replace(style="item")
    yield item._replace(aside=" · ".join(facts + [words[key] for key in flags if flags[key]]), ticked=ticked)
    yield from quotes


def _quote(evidence: Evidence, words: Words) -> Block:
    source = ", ".join(filter(None, [person(evidence.speaker or "", words), place(evidence, words)]))
    return Block("quote", words["quoted"].format(evidence.quote), source=source)


def extent(gap: Gap, words: Words) -> str:
    if gap.start is not None and gap.end is not None and clock(gap.start) != clock(gap.end):
        return f"{clock(gap.start)}–{clock(gap.end)}"
    if gap.last_page not in (None, gap.page):
        return words["pages"].format(f"{gap.page}–{gap.last_page}")
    if gap.last_line not in (None, gap.line):
        return words["lines"].format(f"{gap.line}–{gap.last_line}")
    return place(gap, words)

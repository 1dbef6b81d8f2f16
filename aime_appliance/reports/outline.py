"""What a report says, in its language and in order. The formats only dress it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from aime_appliance.records import Finding, Minutes, Placed, Todo

WORDS = {
    "title": ("Minutes", "Protokoll", "Протокол"),
    "participants": ("Participants", "Teilnehmende", "Участники"),
    "key_points": ("Key points", "Kernpunkte", "Основные тезисы"),
    "decisions": ("Decisions", "Entscheidungen", "Решения"),
    "todos": ("To-dos", "Aufgaben", "Задачи"),
    "open_questions": ("Open questions", "Offene Fragen", "Открытые вопросы"),
    "gaps": ("Gaps", "Lücken", "Пропуски"),
    "owner": ("Owner", "Zuständig", "Исполнитель"),
    "due": ("Due", "Frist", "Срок"),
    "line": ("line", "Zeile", "строка"),
    "none": ("None found.", "Keine gefunden.", "Не найдено."),
    "made": ("Made by Aime with", "Erstellt von Aime mit", "Составлено Aime с помощью"),
    "quoted": ("“{}”", "„{}“", "«{}»"),
}
_COLUMN = {"en": 0, "de": 1, "ru": 2}


class Block(NamedTuple):
    style: Literal["title", "heading", "text", "item", "quote", "footer"]
    text: str
    aside: str = ""  # an item's owner and due date, or a quote's speaker and place


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def words_in(language: str) -> dict[str, str]:
    return {key: texts[_COLUMN.get(language, 0)] for key, texts in WORDS.items()}


def outline(minutes: Minutes) -> Iterator[Block]:
    words = words_in(minutes.language)
    yield Block("title", minutes.title)
    if minutes.overview:
        yield Block("text", minutes.overview)
    if minutes.participants:
        yield Block("text", f"{words['participants']}: {', '.join(minutes.participants)}")
    for section in ("key_points", "decisions", "todos", "open_questions"):
        yield Block("heading", words[section])
        if not (findings := getattr(minutes, section)):
            yield Block("text", words["none"])
        for finding in findings:
            yield from _finding(finding, words)
    if minutes.gaps:
        yield Block("heading", words["gaps"])
        for gap in minutes.gaps:
            until = clock(gap.end) if gap.end is not None else gap.last_line
            yield Block("item", gap.reason, f"{_place(gap, words)}–{until}")
    if minutes.models:
        yield Block("footer", f"{words['made']} {', '.join(minutes.models)}.")


def _finding(finding: Finding, words: dict[str, str]) -> Iterator[Block]:
    facts = {"owner": finding.owner, "due": finding.due} if isinstance(finding, Todo) else {}
    yield Block(
        "item", finding.text, "; ".join(f"{words[key]}: {value}" for key, value in facts.items() if value)
    )
    for evidence in finding.evidence:
        source = ", ".join(filter(None, [evidence.speaker, _place(evidence, words)]))
        yield Block("quote", words["quoted"].format(evidence.quote), source)


def _place(placed: Placed, words: dict[str, str]) -> str:
    return clock(placed.start) if placed.start is not None else f"{words['line']} {placed.line}"

"""What the index holds of one item, read from its folder."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from aime_appliance.errors import Damaged
from aime_appliance.files import Document
from aime_appliance.library import pointers
from aime_appliance.library.index import words
from aime_appliance.library.item import Item
from aime_appliance.protocol.corrections import Section, findings_of
from aime_appliance.protocol.knowledge import Crosscheck
from aime_appliance.records import FINAL_STATES, Finding, Minutes, Passage, Todo

T = TypeVar("T")
ITEM_BITS = 28  # a row's id is its item's, followed by its own number
FIRST_PASSAGE = 2**20  # so that a change in the minutes moves no passage
FACT = words.label("fact") + "¶"
TAGS: dict[Section, str] = {
    "key_points": "point",
    "decisions": "decision",
    "todos": "todo",
    "open_questions": "question",
    "recommendations": "recommendation",
}


class Row(Struct, frozen=True, array_like=True, omit_defaults=True):
    part: str
    language: str
    passage: Passage | None = None
    finding: Todo | None = None  # a finding of any list
    tags: list[str] = []

    @property
    def text(self) -> str:
        return self.finding.text if self.finding else self.passage.text if self.passage else ""

    @property
    def terms(self) -> str:
        if not self.finding:
            return words.indexed(self.text, self.language)
        owner = self.finding.owner or ""
        text = " ".join([self.text, owner, *(evidence.quote for evidence in self.finding.evidence)])
        labels = [FACT, *map(words.label, self.tags), *words.owner_labels(owner)]
        return " ".join([words.indexed(text, self.language), words.beginnings(text), *labels])


encode = msgspec.msgpack.encode
decode = msgspec.msgpack.Decoder(Row).decode


class Content(NamedTuple):
    title: str
    created: float
    language: str  # empty without a transcript
    finished: bool
    rows: dict[int, Row]
    verdicts: list[tuple[str, int | None, str]]  # a fact, the item that it was checked against, the outcome

    @property
    def counts(self) -> Counter[str]:
        """Of facts by tag, and under "" of all."""
        return Counter(tag for row in self.rows.values() if row.finding for tag in ("", *row.tags))


def content_of(item: Item) -> Content:
    """A damaged file costs only its own rows."""
    origin, status = _read(item.origin_file), item.status
    transcript, minutes = _read(item.transcript), _read(item.minutes)
    title = status.title or (origin.name if origin else f"Item {item.id}")
    language = transcript.language if transcript else "en"
    rows = dict(enumerate(_of_minutes(minutes), 1)) if minutes else {}
    if transcript or minutes:
        rows[0] = Row("title", minutes.language if minutes else language, Passage(text=title))
    for number, passage in enumerate(transcript.passages if transcript else [], FIRST_PASSAGE):
        rows[number] = Row("description" if passage.described else "passage", language, passage)
    numbered = {(item.id << ITEM_BITS) + number: rows[number] for number in sorted(rows)}
    created = origin.created if origin else 0.0
    spoken = language if transcript else ""
    return Content(title, created, spoken, status.state in FINAL_STATES, numbered, list(_verdicts(item)))


def _of_minutes(minutes: Minutes) -> Iterator[Row]:
    yield Row("overview", minutes.language, Passage(text=minutes.overview))
    yield Row("participants", minutes.language, Passage(text=", ".join(minutes.participants)))
    for section, finding in findings_of(minutes):
        todo = msgspec.convert(finding, Todo, from_attributes=True)
        yield Row(section, minutes.language, None, todo, [TAGS[section], *_tags(finding)])


def _tags(finding: Finding) -> Iterator[str]:
    if isinstance(finding, Todo):
        yield "done" if finding.done else "open"
    flags = {
        "number": any(map(str.isdigit, finding.text)),
        "marked": finding.marked,
        "edited": finding.edited,
    }
    yield from (tag for tag, holds in flags.items() if holds)


def _verdicts(item: Item) -> Iterator[tuple[str, int | None, str]]:
    """Without those whose quote has since been changed or removed."""
    if not isinstance(result := _read(pointers.stored(item)), Crosscheck):
        return

    @cache
    def digests(source: int) -> set[str]:
        transcript = _read(pointers.holder(item, result.sources[source]).transcript)
        return set(map(pointers.digest, transcript.passages if transcript else []))

    for claim in result.claims:
        for check in claim.checks if claim.fact else []:
            if all(pointer.digest in digests(pointer.source) for pointer in check.evidence):
                yield str(claim.fact), result.sources[check.source].item, check.outcome


def _read(document: Document[T]) -> T | None:
    try:
        return document.read()
    except (Damaged, OSError):
        return None

"""What a person can put right in an item. The worker answers once every file and the index agree."""

import hashlib
from collections.abc import Iterator
from typing import Literal, get_args

from aime_appliance.config import Settings
from aime_appliance.protocol import wire
from aime_appliance.records import Finding, Minutes, Passage

Section = Literal["key_points", "decisions", "todos", "open_questions", "recommendations"]
EVERY_SECTION: tuple[Section, ...] = get_args(Section)
SECTIONS = EVERY_SECTION[:4]  # those that all minutes have


def passage_key(passage: Passage) -> str:
    """Unlike a number, a key from an outdated view finds nothing rather than the wrong passage."""
    return _key(passage.start, passage.end, passage.line, passage.page, passage.text)


def finding_key(section: Section, finding: Finding) -> str:
    return _key(section, finding.text, [(e.start, e.line, e.page) for e in finding.evidence])


def findings_of(minutes: Minutes | None) -> Iterator[tuple[Section, Finding]]:
    """All lists as one."""
    for section in EVERY_SECTION if minutes else ():
        yield from ((section, finding) for finding in getattr(minutes, section))


def finding_with(minutes: Minutes | None, key: str) -> tuple[Section, Finding] | None:
    return next((found for found in findings_of(minutes) if finding_key(*found) == key), None)


def _key(*parts: object) -> str:
    return hashlib.blake2s(repr(parts).encode(), digest_size=6).hexdigest()


class Correction(wire.Request[None], frozen=True):
    id: int


class RenameSpeaker(Correction, frozen=True):
    """Taking the name of another speaker merges the two."""

    speaker: str
    name: str


class RememberVoice(Correction, frozen=True):
    """Recognise this speaker, who has been named, in later meetings."""

    speaker: str


class FixPassage(Correction, frozen=True):
    """What is None stays as it is."""

    passage: str
    text: str | None = None
    speaker: str | None = None


class Strike(Correction, frozen=True):
    """Remove passages for good, with their audio and all that was made from them."""

    passages: list[str]


class AddFinding(Correction, frozen=True):
    """The passages become its evidence."""

    section: Section
    text: str
    owner: str | None = None
    due: str | None = None
    passages: list[str] = []  # noqa: RUF012 (msgspec copies it)


class EditFinding(Correction, frozen=True):
    """What is None stays as it is. An empty owner or due date is removed."""

    finding: str
    text: str | None = None
    owner: str | None = None
    due: str | None = None
    done: bool | None = None
    section: Section | None = None


class DeleteFinding(Correction, frozen=True):
    finding: str


class EditSummary(Correction, frozen=True):
    """What is None stays as it is."""

    title: str | None = None
    overview: str | None = None


def correct(settings: Settings, correction: Correction) -> None:
    """Without a time limit, since a strike writes the whole audio anew."""
    wire.call(settings, "worker", correction, abandoned=lambda: False)

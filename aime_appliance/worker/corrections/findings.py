"""The lists of the minutes as one, and the user's revisions of them."""

import msgspec
from msgspec.structs import replace
from rapidfuzz import fuzz

from aime_appliance.analysis.tongue import Tongue, tongue
from aime_appliance.library.edits import Filed, Revision
from aime_appliance.protocol.corrections import EVERY_SECTION, finding_key, findings_of
from aime_appliance.records import Evidence, Finding, Minutes, Todo
from aime_appliance.worker.corrections.places import Places, overlap

SAME_MATTER = 0.5  # of the shorter one's terms


def filed(minutes: Minutes) -> list[Filed]:
    return [
        Filed(section, msgspec.convert(finding, Todo, from_attributes=True))
        for section, finding in findings_of(minutes)
    ]


def refiled(minutes: Minutes, entries: list[Filed]) -> Minutes:
    lists = {
        section: [
            msgspec.convert(msgspec.to_builtins(entry.finding), Todo if section == "todos" else Finding)
            for entry in entries
            if entry.section == section
        ]
        for section in EVERY_SECTION
    }
    return replace(minutes, **lists)


def key(entry: Filed) -> str:
    return finding_key(entry.section, entry.finding)


def is_same(one: Filed, other: Filed) -> bool:
    """Unlike their keys, this holds when the audio has been transcribed anew."""
    ours, theirs = one.finding, other.finding
    same_source = not ours.evidence or not theirs.evidence or _share_evidence(ours, theirs)
    return (one.section, ours.text) == (other.section, theirs.text) and same_source


def revised(entries: list[Filed], revisions: list[Revision], places: Places, language: str) -> list[Filed]:
    """A new analysis words its findings anew, so each revision looks for the one that says the same."""
    fresh = dict(enumerate(entries))
    result: list[Filed | None] = list(entries)
    for revision in revisions:
        now = revision.now and replace(revision.now, finding=places.requoted(revision.now.finding))
        known, words = list(filter(None, (revision.was, now))), tongue(language)
        scores = {
            at: max(_likeness(old, new, words, revision.language != language) for old in known)
            for at, new in fresh.items()
        }
        twin = max(scores, key=scores.__getitem__, default=None)
        if twin is not None and scores[twin]:
            result[twin] = now
            del fresh[twin]
        else:
            result.append(now)
    return list(filter(None, result))


def _likeness(old: Filed, new: Filed, words: Tongue, translated: bool) -> float:
    """Zero unless they are the same finding. Evidence alone does not tell: one sentence can hold two."""
    ours, theirs = words.terms(old.finding.text), words.terms(new.finding.text)
    same_section = old.section == new.section
    if not _share_evidence(old.finding, new.finding):
        return float(same_section and bool(ours) and ours == theirs)
    same_matter = len(ours & theirs) >= SAME_MATTER * min(len(ours), len(theirs))
    if not (same_section if translated else same_matter):
        return 0
    return 2 + fuzz.ratio(old.finding.text, new.finding.text) + 20 * same_section


def _share_evidence(one: Finding, other: Finding) -> bool:
    return any(_same_words(a, b) for a in one.evidence for b in other.evidence)


def _same_words(one: Evidence, other: Evidence) -> bool:
    same_place = overlap(one, other) or (one.start, one.line, one.page) == (
        other.start,
        other.line,
        other.page,
    )
    return bool(same_place) and fuzz.partial_ratio(one.quote, other.quote) >= 80

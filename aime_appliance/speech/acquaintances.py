"""Recognise remembered voices. A wrong name is worse than none."""

from collections import defaultdict

import numpy as np

from aime_appliance.errors import BadInput
from aime_appliance.files import Journal
from aime_appliance.library.item import Item
from aime_appliance.library.voices import Sample
from aime_appliance.records import Passage
from aime_appliance.speech.speakers import SHORTEST_PRINT, unit
from aime_appliance.speech.transcriber import Print, Step

TO_REMEMBER_SECONDS = 10
TO_RECOGNISE_SECONDS = 5
SAME_PERSON = 0.75  # the least cosine between two meetings
LEAD = 0.1  # over the next name for this speaker


def sample(item: Item, passages: list[Passage], name: str) -> Sample:
    if not item.speech.exists():
        raise BadInput(f"item {item.id} has no voices: it was not made from audio")
    found = _samples(item, passages).get(name)
    if not found or found.seconds < TO_REMEMBER_SECONDS:
        raise BadInput(
            f"remembering a voice takes {TO_REMEMBER_SECONDS} s of clear speech, "
            f"and this speaker has {int(found.seconds if found else 0)} s"
        )
    return found


def recognised(item: Item, passages: list[Passage], known: list[Sample]) -> dict[str, str]:
    return matches(list(_samples(item, passages).values()), known) if known else {}


def matches(present: list[Sample], known: list[Sample]) -> dict[str, str]:
    """Names by label. Each name goes to one speaker at most."""
    claims = []
    for speaker in present:
        likeness: dict[str, float] = defaultdict(float)
        for other in known:
            if (other.model, len(other.vector)) == (speaker.model, len(speaker.vector)):
                likeness[other.name] = max(likeness[other.name], float(np.dot(other.vector, speaker.vector)))
        best, second, *_ = [*sorted(likeness.values(), reverse=True), 0, 0]
        if speaker.seconds >= TO_RECOGNISE_SECONDS and best >= max(SAME_PERSON, second + LEAD):
            claims.append((best, max(likeness, key=likeness.__getitem__), speaker.name))
    labels = {name: label for _, name, label in sorted(claims)}
    return {label: name for name, label in labels.items()}


def pooled(name: str, item: int, prints: list[Print]) -> Sample:
    vector = sum(np.frombuffer(p.vector, "<f2").astype(np.float32) * p.seconds for p in prints)
    seconds = sum(p.seconds for p in prints)
    rounded = [round(value, 4) for value in unit(np.asarray(vector)).tolist()]
    return Sample(name, item, prints[0].model, round(seconds, 1), rounded)


def _samples(item: Item, passages: list[Passage]) -> dict[str, Sample]:
    speaker_at = {(passage.start, passage.end): passage.speaker for passage in passages}
    prints: dict[str, list[Print]] = defaultdict(list)
    for step in Journal(item.speech, Step):
        for said in step.said:
            name = speaker_at.get((said.start, said.end))
            if name and said.print and said.print.seconds >= SHORTEST_PRINT:
                prints[name].append(said.print)
    return {name: pooled(name, item.id, own) for name, own in prints.items()}

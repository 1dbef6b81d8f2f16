"""Speakers' names, which follow their voices however these are grouped."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from itertools import count

from msgspec.structs import replace

from aime_appliance.library.edits import Naming
from aime_appliance.records import Passage, speakers_of

LEAST_SHARE = 2 / 3  # of a group's speech. One that mixes two people gets neither's name.


def is_label(name: str) -> bool:
    return bool(re.fullmatch(r"speaker[ _]?\d+", name, re.IGNORECASE))


def naming(speaker: str, passages: list[Passage]) -> Naming:
    timed = [(p.start, p.end, p.speaker) for p in passages if p.start is not None and p.end is not None]
    spans = sorted((start, end) for start, end, who in timed if who == speaker)
    return Naming(speaker, speaker, spans, until=max((end for _, end, _ in timed), default=0))


def renamed(passages: list[Passage], names: dict[str, str]) -> list[Passage]:
    return [replace(p, speaker=names[p.speaker]) if p.speaker in names else p for p in passages]


def by_label(namings: list[Naming]) -> dict[str, str]:
    """For a transcript file, whose labels never change."""
    return {named.label: named.name for named in reversed(namings)}


def by_time(namings: list[Naming], passages: list[Passage]) -> dict[str, str]:
    """Each named voice goes to the one group that has most of its speech."""
    heard = [_heard(named.spans, passages) for named in namings]
    names: dict[str, str] = {}
    for named, seconds in zip(namings, heard, strict=True):
        for group, _ in seconds.most_common(1):
            theirs = sum(own[group] for n, own in zip(namings, heard, strict=True) if n.name == named.name)
            if theirs >= LEAST_SHARE * _heard([(0, named.until)], passages)[group]:
                names.setdefault(group, named.name)
    given, groups = {named.name for named in namings}, speakers_of(passages)
    free = (label for number in count(1) if (label := f"Speaker {number}") not in {*given, *groups})
    return {group: next(free) for group in groups if group in given and group not in names} | names


def replacer(names: dict[str, str]) -> Callable[[str], str]:
    """Of whole names in a text."""
    pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    return lambda text: re.sub(rf"(?<!\w)(?:{pattern})(?!\w)", lambda found: names[found[0]], text)


def _heard(spans: list[tuple[float, float]], passages: list[Passage]) -> Counter[str]:
    """Each speaker's milliseconds inside the spans, which are in order."""
    heard = Counter[str]()
    for passage in passages:
        if passage.speaker and passage.start is not None and passage.end is not None:
            at = bisect_right(spans, passage.start, key=lambda span: span[1])
            while at < len(spans) and spans[at][0] < passage.end:
                shared = min(passage.end, spans[at][1]) - max(passage.start, spans[at][0])
                heard[passage.speaker] += round(shared * 1000)
                at += 1
    return heard

"""Turns that have only a start: `[00:01:02] Anna: …`, `Anna (00:01:02): …`, `Anna Berg 0:03`."""

import re
from collections import Counter
from typing import NamedTuple

from aime_appliance.records import Passage
from aime_appliance.sources.transcripts import title
from aime_appliance.sources.transcripts.labels import BULLET, is_heading, label, looks_like_a_name
from aime_appliance.sources.transcripts.lines import (
    CLOCK,
    WORDS_A_SECOND,
    Line,
    ends_a_sentence,
    is_exact,
    seconds,
)

MOST_LINES_A_TURN = 40  # on average
TIME_OF_DAY = 6 * 3600  # no recording begins this late, so such times are those of the clock on the wall

_TIME = rf"(?P<bracket>[\[(])?(?P<clock>{CLOCK})(?: ?[-–] ?{CLOCK})?(?(bracket)[\])])"
_TIME_FIRST = re.compile(rf"{BULLET}??\*{{0,3}}{_TIME}\*{{0,3}}(?:$|:? (?:[-–—|] )?(?P<words>.*))")
_NAME_FIRST = re.compile(
    rf"{BULLET}?\*{{0,3}}(?P<name>\[[^\]]{{1,60}}\]|[+(]?\w[^:!?]{{0,60}}?)\*{{0,3}}:?(?: [-–—|])? {_TIME}"
    r"\*{0,3}(?:$|(?P<colon> ?:)\*{0,3}(?: |$)| )(?P<words>.*)"
)


class Stamp(NamedTuple):
    at: int  # the index of its line
    start: float
    name: str | None
    words: str
    exact: bool


def read(lines: list[Line]) -> list[Passage] | None:
    """None if the file has another form."""
    lines = [line for line in lines if line.text]
    stamps = max(_in_order(_time_first(lines)), _in_order(_name_first(lines)), key=len)
    if not _give_the_form(stamps, lines):
        return None
    is_zoom = all(re.match(r"\[\D", lines[stamp.at].text) for stamp in stamps)
    origin = stamps[0].start if is_zoom or stamps[0].start >= TIME_OF_DAY else 0
    passages = title.kept(lines[: stamps[0].at])
    for stamp, following in zip(stamps, [*stamps[1:], None], strict=True):
        texts = [stamp.words, *(line.text for line in lines[stamp.at + 1 : following and following.at])]
        start = round((stamp.start - origin) % 86_400 if origin else stamp.start, 3)
        lasts = following.start - stamp.start if following else len(" ".join(texts).split()) / WORDS_A_SECOND
        end = round(start + max(lasts, 0), 3)
        passages += [Passage(text=text, speaker=stamp.name, start=start, end=end) for text in texts]
    return passages


def _time_first(lines: list[Line]) -> list[Stamp]:
    stamps = []
    for at, line in enumerate(lines):
        if found := _TIME_FIRST.match(line.text):
            words, exact = found["words"] or "", bool(found["bracket"]) or is_exact(found["clock"])
            if exact or not words or label(words):  # not "10:30 suits me"
                stamps.append(Stamp(at, seconds(found["clock"]), None, words, exact))
    # `00:00:01 Speaker 1`, with the words below.
    taken = {stamp.at for stamp in stamps} | {len(lines)}
    named = {stamp for stamp in stamps if _is_name(stamp.words) and stamp.at + 1 not in taken}
    if len(named) * 3 > len(stamps) * 2:
        return [stamp._replace(name=stamp.words, words="") if stamp in named else stamp for stamp in stamps]
    return stamps


def _name_first(lines: list[Line]) -> list[Stamp]:
    matches = {at: found for at, line in enumerate(lines) if (found := _NAME_FIRST.match(line.text))}
    stamps = []
    for at, found in matches.items():
        is_set_off = bool(found["bracket"] or found["colon"])
        if is_set_off or not found["words"] or len(matches) * 2 > len(lines):  # not "Friday 10:30 suits me"
            exact = is_set_off or is_exact(found["clock"])
            stamps.append(
                Stamp(at, seconds(found["clock"]), found["name"].strip("[]"), found["words"], exact)
            )
    counts = Counter(stamp.name for stamp in stamps)
    stamps = [
        stamp
        for stamp in stamps
        if _is_name(stamp.name or "") or (counts[stamp.name] > 2 and not is_heading(stamp.name or ""))
    ]
    # "Lunch 12:30" with nothing under it is the end of a turn, and not the head of one.
    taken = {stamp.at for stamp in stamps} | {len(lines)}
    speaking = {stamp.name for stamp in stamps if stamp.words or stamp.at + 1 not in taken}
    return [stamp for stamp in stamps if stamp.name in speaking]


def _is_name(text: str) -> bool:
    is_short = 0 < len(text.split()) <= 6 and ":" not in text
    is_sentence = ends_a_sentence(text) and not re.search(r"\b\w\.$", text)
    return is_short and not is_sentence and not is_heading(text) and looks_like_a_name(text)


def _in_order(stamps: list[Stamp]) -> list[Stamp]:
    """A time that may have been said, and does not fit between its neighbours, is text."""
    starts = [0, *(stamp.start for stamp in stamps), float("inf")]
    counts = Counter(stamp.name for stamp in stamps if stamp.name)
    return [
        stamp
        for stamp, before, after in zip(stamps, starts, starts[2:], strict=False)
        if stamp.exact or counts[stamp.name or ""] > 1 or before <= stamp.start <= after or before > after
    ]


def _give_the_form(stamps: list[Stamp], lines: list[Line]) -> bool:
    timed = [stamp.at for stamp in stamps]
    exact = any(stamp.exact for stamp in stamps)
    if not title.times_run_through(lines, timed, exact):
        return False
    if exact and not any(stamp.name or stamp.words for stamp in stamps):
        return True  # a time on a line of its own, every few minutes
    below, taken = range(timed[0], len(lines)), set(timed)
    others = sum(label(lines[at].text) is not None for at in below if at not in taken)
    allowed = len(stamps) / 2 if any(stamp.name for stamp in stamps) else len(stamps)
    return others <= allowed and len(below) <= MOST_LINES_A_TURN * len(stamps)

"""Text under `start --> end`: VTT, SRT, Teams' older Word layout, and what Whisper prints."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from aime_appliance.errors import BadInput
from aime_appliance.records import Passage
from aime_appliance.sources.transcripts import title
from aime_appliance.sources.transcripts.labels import label, looks_like_a_name
from aime_appliance.sources.transcripts.lines import (
    CLOCK,
    Line,
    ends_a_sentence,
    is_exact,
    is_padded,
    seconds,
    tidy,
)

MOST_LINES_A_CUE = 8  # on average

_TIMING = re.compile(
    rf"\[?(?P<start>{CLOCK}) ?--> ?(?P<end>{CLOCK})(?![\d:.,])\]?"
    r"(?: (?:align|line|position|size|vertical|region|[XY][12]):\S+)* ?(?P<words>.*)"
)
_ID = re.compile(r"\d+|[\da-f-]{6,}/\d+-\d+")
_COMMENT = re.compile(r"NOTE( |$)|STYLE$|REGION$")
_VOICE = re.compile(r"<v(?:\.[\w.]+)? ([^<>]{1,80})>")
_MARKUP = re.compile(r"</?(?:[vcibu]|font|lang|ruby|rt)(?:[.\s][^<>]{0,200})?>|<\d[\d:.]+>|\{\\an\d\}", re.I)


def read(lines: list[Line]) -> list[Passage] | None:
    """None if the file has another form."""
    is_vtt = any(line.text.startswith("WEBVTT") for line in lines[: title.MOST_LINES])
    timings = _timings(lines)
    exact = any(is_exact(timing["start"]) for timing in timings.values())
    is_dense = sum(bool(line.text) for line in lines) <= MOST_LINES_A_CUE * len(timings)
    if not is_vtt and not (is_dense and title.times_run_through(lines, list(timings), exact)):
        return None
    above, *bodies = _bodies(lines, list(timings), is_vtt)
    if not timings and not title.is_title(above):
        return None
    texts = [
        [text for text in (timing["words"], *(line.text for line in body)) if text]
        for timing, body in zip(timings.values(), bodies, strict=True)
    ]
    named = _begin_with_names(texts, padded=all(is_padded(timing[0]) for timing in timings.values()))
    passages = title.kept(above)
    for timing, cue in zip(timings.values(), texts, strict=True):
        speaker = cue.pop(0) if named and _begins_with_a_name(cue) else None
        start, end = seconds(timing["start"]), seconds(timing["end"])
        for voice, text in _voices(cue, speaker):
            passages.append(Passage(text=text, speaker=voice, start=start, end=max(start, end)))
    return _one_speaker_each(passages)


def _timings(lines: list[Line]) -> dict[int, re.Match[str]]:
    """`10:00 --> 11:00` may be something that was said, so it counts only where no time is exact."""
    found = {at: timing for at, line in enumerate(lines) if (timing := _TIMING.match(line.text))}
    exact = {at: timing for at, timing in found.items() if is_exact(timing["start"])}
    return exact or {at: timing for at, timing in found.items() if not timing["words"]}


def _bodies(lines: list[Line], timed: list[int], is_vtt: bool) -> Iterator[list[Line]]:
    """The lines above the first timing, and then those under each, without ids and comments."""
    has_ids = False
    for first, after in pairwise([-1, *timed, len(lines)]):
        whole = lines[first + 1 : after]
        body = [line for line in (_without_comments(whole) if is_vtt else whole) if line.text]
        _refuse_a_broken_timing(body, is_vtt)
        if body and after < len(lines):
            last = body[-1]
            is_number = bool(_ID.fullmatch(last.text))
            # In VTT, any words between a blank line and a timing may be the cue's name.
            stands_apart = is_vtt and whole[-2:] == [Line(last.number - 1, ""), last]
            may_be_id = is_number or (stands_apart and not ends_a_sentence(last.text))
            has_ids = has_ids or (may_be_id and first < 0)
            if (has_ids and may_be_id) or (is_number and stands_apart):
                body.pop()
        yield [line for line in body if first >= 0 or not line.text.startswith("WEBVTT")]


def _refuse_a_broken_timing(body: list[Line], is_vtt: bool) -> None:
    for before, line in pairwise(body):
        begins_a_cue = _ID.fullmatch(before.text) or (is_vtt and line.number > before.number + 1)
        if begins_a_cue and "-->" in line.text:
            raise BadInput(f"line {line.number} has a time that cannot be read")


def _without_comments(body: list[Line]) -> list[Line]:
    kept, in_comment = body[:1], False
    for before, line in pairwise(body):
        if not before.text:
            in_comment = bool(_COMMENT.match(line.text))
        if not in_comment:
            kept.append(line)
    return kept


def _begins_with_a_name(cue: list[str]) -> bool:
    return len(cue) > 1 and len(cue[0]) < 60 and not re.search("[:<]", cue[0]) and not ends_a_sentence(cue[0])


def _begin_with_names(cues: list[list[str]], padded: bool) -> bool:
    """Teams puts the speaker on a line of its own."""
    names = [cue[0] for cue in cues if _begins_with_a_name(cue) and looks_like_a_name(cue[0])]
    return len(names) * 3 > len(cues) * 2 and (len(set(names)) < len(names) or not padded)


def _voices(cue: list[str], speaker: str | None) -> Iterator[tuple[str | None, str]]:
    for line in cue:
        for place, part in enumerate(_VOICE.split(line)):
            if place % 2:
                speaker = tidy(html.unescape(part)) or None
            else:
                yield speaker, tidy(html.unescape(_MARKUP.sub("", part)))


def _one_speaker_each(passages: list[Passage]) -> list[Passage]:
    """Split `Anna: Ready? Ben: Yes.`, if Ben also begins a line somewhere."""
    names = {found.name for passage in passages if (found := label(passage.text))}
    result = []
    for passage in passages:
        start = 0
        for end in re.finditer(r"[.?!…] ", passage.text) if names and not passage.speaker else ():
            found = label(passage.text[end.end() : end.end() + 100])
            so_far = passage.text[start : end.end()]
            if found and found.name in names and (start or ":" in so_far):
                result.append(replace(passage, text=so_far.strip()))
                start = end.end()
        result.append(replace(passage, text=passage.text[start:]))
    return result

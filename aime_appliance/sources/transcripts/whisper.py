"""The JSON of Whisper, whisper.cpp and `aime transcribe`."""

import json
import math
import re

import msgspec

from aime_appliance.errors import BadInput
from aime_appliance.records import Passage
from aime_appliance.sources.transcripts.lines import numbered, tidy
from aime_appliance.sources.transcripts.title import is_title

_BEGINNING = re.compile(r'^[ \t]*(\{\s*["}]|\[\s*\{|\[\s*\]\s*\Z)', re.MULTILINE)


class Segment(msgspec.Struct):
    text: str | None
    start: float | None = None
    end: float | None = None
    offsets: dict[str, float] = {}  # whisper.cpp's `from` and `to`, in milliseconds
    speaker: str | int | None = None
    line: int | None = None

    @property
    def times(self) -> tuple[float | None, float | None]:
        times = [self.offsets.get(key, math.nan) / 1000 for key in ("from", "to")]
        start, end = times if self.offsets else (self.start, self.end)
        return _time(start), _time(end)


class File(msgspec.Struct):
    segments: list[Segment] | None = None
    transcription: list[Segment] | None = None
    text: str | None = None


def read(text: str) -> list[Passage] | None:
    """None if the file has another form."""
    beginning = _BEGINNING.search(text[:2000])
    above = text[: beginning.start()].strip() if beginning else ""
    if not beginning or (above and not (is_title(numbered(above)) and re.search(r'"text"\s*:', text))):
        return None
    segments = _segments(text[beginning.start() :], first_line=text.count("\n", 0, beginning.start()))
    is_timed = any(segment.times != (None, None) for segment in segments)
    passages, reached = [], 0.0
    for number, segment in enumerate(segments, 1):
        words, speaker = tidy(segment.text or ""), _speaker(segment.speaker)
        if is_timed:  # a segment without its times follows the one before
            start, end = segment.times
            start = reached if start is None else start
            reached = max(start, end or 0)
            passages.append(Passage(text=words, speaker=speaker, start=start, end=reached))
        else:
            line = segment.line if segment.line and 0 < segment.line < 2**31 else number
            passages.append(Passage(text=words, speaker=speaker, line=line))
    return [passage for passage in passages if passage.text]


def _segments(text: str, first_line: int) -> list[Segment]:
    try:
        # Python's Whispers write NaN, and whisper.cpp raw control characters. Only `json` takes both.
        values = json.loads(text, strict=False)
        found = msgspec.convert(values, File | list[Segment], strict=False)
    except json.JSONDecodeError as error:
        raise BadInput(f"this JSON is broken in line {first_line + error.lineno}: {error.msg}") from None
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        raise BadInput(f"this JSON is not a Whisper transcript: {error}") from None
    if isinstance(found, list):
        return found
    if found == File():
        raise BadInput("this JSON is not a Whisper transcript: it has no `segments`")
    return found.segments or found.transcription or [Segment(found.text)]


def _time(seconds: float | None) -> float | None:
    return seconds if seconds is not None and 0 <= seconds < 1e7 else None


def _speaker(name: str | int | None) -> str | None:
    name = "" if name in (None, "?") else tidy(str(name))
    return f"Speaker {name}" if name.isdecimal() else name or None

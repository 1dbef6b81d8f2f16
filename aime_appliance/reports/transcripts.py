"""A transcript as txt, json, srt, vtt or rttm."""

import html
import re
from collections.abc import Iterator
from itertools import groupby

from aime_appliance.errors import BadInput
from aime_appliance.records import Passage, Transcript
from aime_appliance.reports import formats

FORMATS = ("txt", "json", "srt", "vtt", "rttm")
OPTIONAL_FIELDS = ("line", "page", "printed_page", "described")


def render(transcript: Transcript, form: str, name: str) -> str:
    passages = transcript.passages
    if form == "txt":
        return "".join(_text(passages))
    if form == "json":
        segments = [
            {"start": p.start, "end": p.end, "speaker": p.speaker, "text": p.text}
            | {name: value for name in OPTIONAL_FIELDS if (value := getattr(p, name))}
            for p in passages
        ]
        return formats.as_json({"language": transcript.language, "segments": segments}).decode()
    timed = [(p.start, p.end, p) for p in passages if p.start is not None and p.end is not None]
    if len(timed) < len(passages):
        raise BadInput(f"this transcript has no times, which {form} needs")
    return "".join({"srt": _srt, "vtt": _vtt, "rttm": _rttm}[form](timed, name))


Timed = list[tuple[float, float, Passage]]


def _text(passages: list[Passage]) -> Iterator[str]:
    for (page, printed), on_it in groupby(passages, lambda passage: (passage.page, passage.printed_page)):
        if page:
            yield f"Page {page}" + (f" (printed as {printed})\n" if printed else "\n")
        for passage in on_it:
            yield f"{'[Described by a model] ' * passage.described}{_spoken(passage)}\n"


def _spoken(passage: Passage) -> str:
    return f"{passage.speaker}: {passage.text}" if passage.speaker else passage.text


def _clock(seconds: float, mark: str) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{mark}{milliseconds:03}"


def _srt(timed: Timed, _: str) -> Iterator[str]:
    for number, (start, end, passage) in enumerate(timed, 1):
        text = _spoken(passage).replace("-->", "→")
        yield f"{number}\n{_clock(start, ',')} --> {_clock(end, ',')}\n{text}\n\n"


def _vtt(timed: Timed, _: str) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for start, end, passage in timed:
        voice = f"<v {html.escape(passage.speaker, quote=False)}>" if passage.speaker else ""
        text = html.escape(passage.text, quote=False)
        yield f"{_clock(start, '.')} --> {_clock(end, '.')}\n{voice}{text}\n\n"


def _rttm(timed: Timed, name: str) -> Iterator[str]:
    for start, end, passage in timed:
        recording, speaker = (re.sub(r"\s+", "_", field) for field in (name, passage.speaker or "Speaker"))
        yield f"SPEAKER {recording} 1 {start:.3f} {end - start:.3f} <NA> <NA> {speaker} <NA> <NA>\n"

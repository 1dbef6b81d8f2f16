"""Transcript files as passages: plain text, `Speaker: text`, VTT, SRT, Teams' Word file, Whisper's JSON."""

import html
import re
import unicodedata
import zipfile
from collections import Counter
from pathlib import Path

import msgspec
from msgspec.structs import replace

from aime_appliance import files
from aime_appliance.errors import BadInput
from aime_appliance.records import Passage
from aime_appliance.sources.kinds import ZIP

MAX_BYTES = 20 * 2**20
MAX_UNPACKED_BYTES = 200 * 2**20

_CLOCK = r"\d{1,3}(?::\d{1,2}){1,2}(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"^\s*({_CLOCK})\s*-->\s*({_CLOCK})(?![\d:.,])")
_TURN_HEADING = re.compile(rf"^\s*(\S.{{0,60}}?)(?:\s{{2,}}|\t)({_CLOCK})\s*$")  # "Jane Doe   0:03"
_VOICE = re.compile(r"<v(?:\.[\w.]+)?\s+([^<>]{1,80})>")
_MARKUP = re.compile(r"</?(?:[vcibu]|font|lang|ruby|rt)(?:[.\s][^<>]{0,200})?>|<\d[\d:.]+>|\{\\an\d\}", re.I)
_LABEL = re.compile(rf"^(?:[\[(]?{_CLOCK}[\])]? )?\**(\w[^:!?\"“„«]{{0,79}}?)\** ?:\**(?: |(?=[^\W\d])|$)")


class _Segment(msgspec.Struct):
    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    line: int | None = None


class _WhisperFile(msgspec.Struct):
    segments: list[_Segment]


def read(path: Path) -> list[Passage]:
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"a transcript may have {MAX_BYTES // 2**20} MB at most")
    with path.open("rb") as file:
        is_word = file.read(len(ZIP)) == ZIP
    text = unicodedata.normalize("NFC", _word_text(path) if is_word else files.read_text(path))
    lines = text.split("\n")
    if re.search(r'^\s*(\{\s*["}]|\[\s*[{\]])|"segments"\s*:\s*\[', text):
        passages = _from_json(text)
    elif any(map(_TIMING.match, lines)) or text.lstrip().startswith("WEBVTT"):
        passages = _from_cues(lines, speaker_line=is_word)
    elif sum(bool(_TURN_HEADING.match(line)) for line in lines) * 20 > len(lines):
        passages = _from_turns(lines)
    else:
        passages = _labelled([Passage(text=_tidy(line), line=n) for n, line in enumerate(lines, 1)])
    if not (passages := [passage for passage in passages if passage.text]):
        raise BadInput("the file holds no text")
    return passages


def _tidy(text: str) -> str:
    return " ".join(re.sub(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\ufeff\u200b]", "", text).split())


def _word_text(path: Path) -> str:
    import docx

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise BadInput(f"a Word file may unpack to {MAX_UNPACKED_BYTES // 2**20} MB at most")
        return "\n".join(p.text for p in docx.Document(str(path)).element.body.xpath(".//w:p"))
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError):
        raise BadInput("this is a damaged Word file, or another kind of archive") from None


def _from_json(text: str) -> list[Passage]:
    try:
        found = msgspec.json.decode(text, type=_WhisperFile | list[_Segment], strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"this JSON is not a Whisper transcript: {error}") from None
    return [
        Passage(text=_tidy(s.text), speaker=_tidy(s.speaker or "") or None, start=s.start, end=s.end)
        if s.start is not None and s.end is not None
        else Passage(text=_tidy(s.text), speaker=_tidy(s.speaker or "") or None, line=s.line or number)
        for number, s in enumerate(found if isinstance(found, list) else found.segments, 1)
    ]


def _seconds(clock: str) -> float:
    """Teams leaves out leading zeros, so its `2.90` is 2 s and 90 ms."""
    whole, _, fraction = clock.replace(",", ".").partition(".")
    seconds = sum(int(part) * 60**place for place, part in enumerate(reversed(whole.split(":"))))
    padded = all(len(part) > 1 for part in whole.split(":")[1:])
    return round(seconds + int(fraction.ljust(3, "0") if padded else fraction or 0) / 1000, 3)


def _from_cues(lines: list[str], speaker_line: bool) -> list[Passage]:
    for number, line in enumerate(lines, 1):
        if re.match(r"\s*\d[\d:.,]*\s*-->", line) and not _TIMING.match(line):
            raise BadInput(f"line {number} has a time that cannot be read")
    starts = [number for number, line in enumerate(lines) if _TIMING.match(line)]
    passages = []
    for first, following in zip(starts, [*starts[1:], len(lines)], strict=False):
        body = _cue_body(lines[first + 1 : following], last=following == len(lines))
        speaker = body.pop(0) if speaker_line and len(body) > 1 else ""
        start, end = map(_seconds, _TIMING.findall(lines[first])[0])
        before, *voices = _VOICE.split(" ".join(body))
        for name, words in [(speaker, before), *zip(voices[::2], voices[1::2], strict=True)]:
            text = _tidy(html.unescape(_MARKUP.sub("", words)))
            passages.append(
                Passage(text=text, speaker=_tidy(html.unescape(name)) or None, start=start, end=end)
            )
    return passages if any(passage.speaker for passage in passages) else _labelled(passages)


def _cue_body(lines: list[str], last: bool) -> list[str]:
    """The first block after the timing. What follows it is a comment or the next cue's id."""
    blocks = re.split(r"\n\s*\n", "\n".join(["", *lines]).rstrip())
    body = blocks[0].split("\n")[1:]
    if not body and len(blocks) > (1 if last else 2):  # double-spaced
        return [block for block in (blocks[1:] if last else blocks[1:-1]) if not block.startswith("NOTE")]
    runs_into_next_id = (
        not last and len(blocks) == 1 and body and re.fullmatch(r"\d+|\S+/\d+-\d+", body[-1].strip())
    )
    return body[:-1] if runs_into_next_id and lines[-1].strip() else body


def _from_turns(lines: list[str]) -> list[Passage]:
    """A name and a start time, then the words. A turn ends where the next begins."""
    headings = [(n, found) for n, line in enumerate(lines) if (found := _TURN_HEADING.match(line))]
    passages = []
    for (first, heading), (following, next_heading) in zip(
        headings, [*headings[1:], (len(lines), None)], strict=True
    ):
        text, start = _tidy(" ".join(lines[first + 1 : following])), _seconds(heading[2])
        end = _seconds(next_heading[2]) if next_heading else start + len(text.split()) / 2.5
        passages.append(Passage(text=text, speaker=_tidy(heading[1]), start=start, end=max(start, end)))
    return passages


def _labelled(passages: list[Passage]) -> list[Passage]:
    """Split off `Speaker:` labels if the file has them. An unlabelled line goes on with the last speaker."""
    passages = [passage for passage in passages if passage.text]
    labels = [_label(passage.text) for passage in passages]
    counts = Counter(label[1].casefold() for label in labels if label)
    if counts.total() * 2 < len(passages) and sum(n for n in counts.values() if n > 1) * 10 < len(passages):
        return passages
    spellings: dict[str, str] = {}
    result, speaker = [], None
    for passage, label in zip(passages, labels, strict=True):
        if label and (counts[label[1].casefold()] > 1 or _looks_like_a_name(label[1])):
            speaker = spellings.setdefault(label[1].casefold(), label[1])
            passage = replace(passage, text=passage.text[label.end() :].strip())
        result.append(replace(passage, speaker=speaker))
    return result


_HEADINGS = frozenset(
    [
        "title",
        "date",
        "time",
        "subject",
        "topic",
        "agenda",
        "attendees",
        "participants",
        "present",
        "location",
        "note",
        "meeting",
        "transcript",
        "titel",
        "datum",
        "zeit",
        "thema",
        "betreff",
        "teilnehmer",
        "ort",
        "protokoll",
        "тема",
        "дата",
        "время",
        "участники",
        "место",
        "протокол",
    ]
)


def _label(text: str) -> re.Match[str] | None:
    label = _LABEL.match(text)
    return label if label and len(label[1].split()) <= 8 and label[1].casefold() not in _HEADINGS else None


def _looks_like_a_name(label: str) -> bool:
    words = re.sub(r"\(.*\)", "", label).split()
    return len(words) == 1 or sum(word[0].islower() for word in words) * 2 < len(words)

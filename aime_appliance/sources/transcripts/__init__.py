"""Transcript files as passages: text with or without speakers and times, subtitles, Word, Whisper's JSON."""

import re
from pathlib import Path

from aime_appliance import files
from aime_appliance.errors import BadInput
from aime_appliance.records import Passage
from aime_appliance.sources.transcripts import cues, plain, stamps, tables, whisper, word
from aime_appliance.sources.transcripts.labels import with_speakers
from aime_appliance.sources.transcripts.lines import numbered

MAX_MB = 20
MAX_LINES = 200_000
MAX_SPEAKERS = 500  # each task is checked against each name

_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19]")
_MARKED_UP = {
    "RTF": r"\{\\rtf",
    "HTML": r"(<\?xml[^>]*>\s*)?<(!doctype html|!--|(html|head|body|meta|div|p|table|h1)[\s>])",
    "XML": r"<\?xml",
}


def is_one(head: bytes) -> bool:
    """Whether a file that begins so is for this reader, rather than audio."""
    import chardet

    if head.startswith(word.ZIP) or (head.strip(b"\0") and not _BINARY.search(head.rstrip(b"\0"))):
        return True
    return (chardet.detect(head)["encoding"] or "").lower().startswith("utf-")


def read(path: Path) -> list[Passage]:
    if path.stat().st_size > MAX_MB * 2**20:
        raise BadInput(f"a transcript may have {MAX_MB} MB at most")
    text = word.text(path) if word.is_one(path) else files.read_text(path, MAX_MB)
    if not (passages := parse(text.rstrip("\0"))):
        raise BadInput("the file holds no text")
    if len({passage.speaker for passage in passages} - {None}) > MAX_SPEAKERS:
        raise BadInput(f"a transcript may have {MAX_SPEAKERS} speakers at most: are its labels names?")
    return passages


def refuse_markup(text: str) -> None:
    for form, beginning in _MARKED_UP.items():
        if re.match(rf"\s*{beginning}", text, re.IGNORECASE):
            raise BadInput(f"this is {form}: save it as plain text or as a Word file (.docx)")


def parse(text: str) -> list[Passage]:
    text = text.lstrip("\ufeff")
    refuse_markup(text)
    if (passages := whisper.read(text)) is not None:
        if len(passages) > MAX_LINES:
            raise BadInput(f"a transcript may have {MAX_LINES:,} segments at most")
        return passages
    if text.count("\n") > MAX_LINES:
        raise BadInput(f"a transcript may have {MAX_LINES:,} lines at most")
    lines = numbered(tables.as_turns(text))
    for reader in (cues, stamps):
        if (passages := reader.read(lines)) is not None:
            return with_speakers(passages)
    return with_speakers(plain.read(lines))

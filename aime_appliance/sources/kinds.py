"""Tell what a file is by its content: names and extensions are often wrong."""

import codecs
import re
from pathlib import Path

from aime_appliance.errors import BadInput
from aime_appliance.records import Kind

ZIP = b"PK\x03\x04"
_TEXT_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19]")


def kind_of(path: Path) -> Kind:
    """Raises BadInput, naming the cause, for a file that Aime cannot work on."""
    if not path.is_file():
        raise BadInput("this is not a file" if path.exists() else "there is no such file")
    with path.open("rb") as file:
        head = file.read(4096)
    if not head:
        raise BadInput("the file is empty")
    if head.startswith(b"%PDF"):
        raise BadInput("this version does not read PDFs")
    if head.startswith((ZIP, *_TEXT_MARKS)) or not _BINARY.search(head):
        from aime_appliance.sources import transcripts

        transcripts.read(path)
        return "transcript"
    from aime_appliance.sources import audio

    audio.probe(path)
    return "audio"

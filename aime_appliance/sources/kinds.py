"""Tell what a file is by its content: names and extensions are often wrong."""

import re
from pathlib import Path

from aime_appliance.errors import BadInput
from aime_appliance.records import Kind

HEAD_BYTES = 4096
# PDF readers allow a little rubbish before the header, such as a mail program leaves.
_PDF = re.compile(rb"%PDF|.{0,1024}?%PDF-\d\.\d\s*[\r\n]\s*(?:%|\d+ \d+ obj)", re.DOTALL)
_PICTURE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|II\*\0|MM\0\*|GIF8[79]a|RIFF....WEBP|BM....\0{4}", re.DOTALL
)


def kind_of(path: Path) -> Kind:
    """Raises BadInput, naming the cause, for a file that Aime cannot work on.

    A document is checked when it is opened, which may take a password.
    """
    if not path.is_file():
        raise BadInput("this is not a file" if path.exists() else "there is no such file")
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if not head:
        raise BadInput("the file is empty")
    if _PDF.match(head) or is_picture(head):
        return "document"
    from aime_appliance.sources import transcripts

    if transcripts.is_one(head):
        transcripts.read(path)
        return "transcript"
    from aime_appliance.sources import audio

    audio.probe(path)
    return "audio"


def is_picture(head: bytes) -> bool:
    return bool(_PICTURE.match(head))

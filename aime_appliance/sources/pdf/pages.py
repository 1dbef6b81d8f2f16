"""What is known of a page: from the file, and from the models that looked at it."""

from typing import Literal

from msgspec import Struct

from aime_appliance.protocol.sight import SeenText

Area = tuple[float, float, float, float]  # left, bottom, right and top on the PDF's page
# `scan`: OCR has to read it. `doubtful`: OCR is tried, and the text layer stands if it does no better.
Source = Literal["text", "doubtful", "scan", "blank", "damaged"]


class Paragraph(Struct, frozen=True, array_like=True, gc=False):
    """Or a table row. Its edges are in thousandths of the page's height, from the top."""

    text: str
    top: int
    bottom: int


class Page(Struct, frozen=True, omit_defaults=True):
    number: int  # its position in the file, from 1
    source: Source
    paragraphs: list[Paragraph] = []
    label: str = ""  # its number as the file states it
    pictures: list[Area] = []  # the large ones
    hurt: bool = False  # a part of its content is lost


class Look(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a model made of a page, or of one picture on it."""

    model: str
    seen: SeenText | None = None
    description: str | None = None
    area: Area | None = None

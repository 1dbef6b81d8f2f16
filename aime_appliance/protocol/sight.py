"""Requests for the models that look at pictures: OCR and vision."""

from msgspec import Struct

from aime_appliance.protocol.models import Complete, ModelRequest


class SeenWord(Struct, frozen=True, array_like=True):
    """In pixels of the picture, turned upright."""

    text: str
    line: int
    left: int
    top: int
    right: int
    bottom: int


class SeenText(Struct, frozen=True, kw_only=True):
    words: list[SeenWord]
    turns: int  # clockwise quarter turns that put the picture upright
    width: int  # of the upright picture
    height: int
    confidence: int  # from 0 to 100
    model: str


class ReadPicture(ModelRequest[SeenText], frozen=True):
    """The text in a picture that may lie on its side or upside down."""

    role = "ocr"
    picture: bytes  # in a format that Pillow reads


class DescribePicture(Complete, frozen=True, kw_only=True):
    role = "vision"
    jpeg: bytes

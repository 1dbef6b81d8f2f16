"""What `file.py` asks of its child process."""

from msgspec import Struct

from aime_appliance.protocol.sight import SeenText
from aime_appliance.protocol.wire import Request
from aime_appliance.sources.pdf.pages import Area, Page


class Opened(Struct, frozen=True):
    pages: int = 0
    locked: bool = False  # the password does not open it
    mended: bool = False  # its end was missing or damaged
    pieced_together: bool = False  # its list of pages was lost, so some may be missing


class Open(Request[Opened], frozen=True):
    path: bytes
    password: str | None


class SaveUnlocked(Request[None], frozen=True):
    path: bytes


class FindDamage(Request[list[int]], frozen=True):
    pass


class ReadPages(Request[list[Page]], frozen=True):
    first: int
    last: int


class DrawForOcr(Request[bytes], frozen=True):
    page: int


class DrawForVision(Request[bytes], frozen=True):
    page: int
    area: Area | None
    turns: int


class DrawMarked(Request[bytes], frozen=True):
    page: int
    quote: str
    seen: SeenText | None
    pixels: int

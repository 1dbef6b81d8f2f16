"""Results across items hold pointers, not words. What is struck or deleted there is gone here too."""

import hashlib
from typing import Any, cast

from msgspec import Struct

from aime_appliance.files import Document
from aime_appliance.library.item import Item
from aime_appliance.protocol.knowledge import Citation, Comparison, Crosscheck, Source
from aime_appliance.records import Passage, place_of


class Pointer(Struct, frozen=True, array_like=True):
    """A piece of a passage. It leads nowhere once the passage's words have changed."""

    source: int  # its position in the result's sources
    passage: int  # where it was: passages before it may be struck
    digest: str
    first: int
    last: int


Stored = Comparison[Pointer] | Crosscheck[Pointer]


def digest(passage: Passage) -> str:
    return hashlib.sha256(passage.text.encode()).hexdigest()[:12]


def stored(item: Item) -> Document[Stored]:
    return Document(item.folder / "result.json", cast(Any, Stored))


def holder(item: Item, source: Source) -> Item:
    """Its folder, which may be gone. A source from outside lies in the cross-check's own, like an item."""
    if source.item:
        return Item(item.folder.with_name(f"{source.item:06}"))
    name = hashlib.sha256((source.url or source.title).encode()).hexdigest()[:12]
    return Item(item.folder / "outside" / str(int(name, 16)))


def cited(passage: Passage, first: int, last: int, source: Source) -> Citation:
    origin: dict[str, Any] = {"item": source.item, "title": source.title, "url": source.url}
    return Citation(quote=passage.text[first:last], speaker=passage.speaker, **place_of(passage), **origin)

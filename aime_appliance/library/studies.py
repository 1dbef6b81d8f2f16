"""Comparisons and cross-checks as items: what may be ordered, and what that sends out."""

import hashlib
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple, TypeVar

import msgspec

from aime_appliance.config import Settings
from aime_appliance.errors import BadInput, Damaged
from aime_appliance.files import Document
from aime_appliance.library.index import Index
from aime_appliance.library.item import Item
from aime_appliance.library.items import Library
from aime_appliance.protocol import fetcher
from aime_appliance.protocol.knowledge import Order
from aime_appliance.records import FINAL_STATES, STUDIES, Kind, Origin, Transcript

T = TypeVar("T")
MAX_COMPARED = 10
MAX_CLAIMS = 100
MAX_SOURCES = 20
LONGEST_CLAIM = 500
LONGEST_TEXT = 1_000_000


class Outgoing(NamedTuple):
    to: str
    what: str


def comparable(library: Library, numbers: list[int]) -> list[int]:
    items = _distinct(numbers)
    if not 2 <= len(items) <= MAX_COMPARED:
        raise BadInput(f"a comparison takes 2 to {MAX_COMPARED} different sources")
    languages = {number: readable(library, number).language for number in items}
    if len(set(languages.values())) > 1:
        listed = ", ".join(f"item {number}: {code}" for number, code in languages.items())
        raise BadInput(f"a comparison takes sources in one language ({listed}); a cross-check can mix them")
    return items


def compare(library: Library, order: Order) -> Item:
    items = comparable(library, order.items)
    name = f"Comparison of items {', '.join(map(str, items[:-1]))} and {items[-1]}"
    return _add(library, "comparison", name, Order(items=items))


def outgoing(settings: Settings, library: Library, order: Order) -> list[Outgoing]:
    """All that a cross-check would send out of the box. It also refuses an order that cannot work."""
    order = _tidied(library, order)
    claims = order.claims + [Index(library).fact(name).text for name in order.facts]
    if order.urls or order.research:
        fetcher.permit(settings)
    sent = [Outgoing(str(url.hostname), url.geturl()) for url in map(fetcher.parsed, order.urls)]
    if order.research:
        service = str(fetcher.search_url(settings).hostname)
        sent += [Outgoing(service, claim) for claim in claims]
        sent.append(Outgoing("the sites that it finds", "a request for each page"))
    return sent


def crosscheck(settings: Settings, library: Library, order: Order, agreed: bool = False) -> Item:
    if outgoing(settings, library, order) and not agreed:
        raise BadInput("this cross-check would send something out of the box, which has not been agreed to")
    order = _tidied(library, order)
    count = len(order.claims) + len(order.facts)
    return _add(library, "crosscheck", f"Cross-check of {count} claim{'s' * (count > 1)}", order)


def ordered(item: Item) -> Order:
    if order := Document(item.folder / "order.json", Order).read():
        return order
    raise Damaged(f"item {item.id} has lost its order.json")


def readable(library: Library, number: int) -> Transcript:
    item = library[number]
    if item.origin.kind in STUDIES:
        raise BadInput(f"item {number} is a {item.origin.kind}, not a meeting or a document")
    if (state := item.status.state) not in (*FINAL_STATES, "analysing"):
        raise BadInput(f"item {number} is still {state}")
    if not (transcript := item.transcript.read()):
        raise BadInput(f"item {number} has no text")
    return transcript


def _tidied(library: Library, order: Order) -> Order:
    claims = _distinct(" ".join(claim.split()) for claim in order.claims)
    facts = _distinct(name.strip().lower() for name in order.facts)
    urls, texts = (_distinct(map(str.strip, typed)) for typed in (order.urls, order.texts))
    items = _distinct(order.items)
    if not 1 <= len(claims) + len(facts) <= MAX_CLAIMS:
        raise BadInput(f"a cross-check takes 1 to {MAX_CLAIMS} claims or facts")
    if any(len(claim) > LONGEST_CLAIM for claim in claims):
        raise BadInput(f"a claim is one statement of {LONGEST_CLAIM} characters at most")
    if len(items) + len(urls) + len(texts) > MAX_SOURCES:
        raise BadInput(f"a cross-check takes {MAX_SOURCES} sources at most")
    if any(len(text) > LONGEST_TEXT for text in texts):
        raise BadInput(f"a pasted text has {LONGEST_TEXT} characters at most: give a longer one as a file")
    for number in items:
        readable(library, number)
    return Order(items=items, claims=claims, facts=facts, urls=urls, texts=texts, research=order.research)


def _distinct(values: Iterable[T]) -> list[T]:
    return [value for value in dict.fromkeys(values) if value != ""]


def _add(library: Library, kind: Kind, name: str, order: Order) -> Item:
    """The same order again goes on with the one that was broken off."""
    digest = hashlib.sha256(msgspec.json.encode(order)).hexdigest()
    for item in library:
        with suppress(Damaged, OSError):
            if item.origin.sha256 == digest and item.status.state not in FINAL_STATES:
                return item
    with library.scratch() as draft:
        Document(draft / "order.json", Order).write(order)
        origin = Origin(kind=kind, name=name, created=time.time(), sha256=digest)
        Document(draft / "origin.json", Origin).write(origin)
        return library.adopt(draft)

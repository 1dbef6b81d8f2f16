"""A stored result with its quotes, as far as their sources still hold them."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

from msgspec.structs import asdict, replace

from aime_appliance.errors import BadInput, Damaged
from aime_appliance.library import pointers
from aime_appliance.library.item import Item
from aime_appliance.library.listing import listed
from aime_appliance.library.pointers import Pointer
from aime_appliance.protocol.corrections import finding_with
from aime_appliance.protocol.knowledge import (
    Check,
    Citation,
    Claim,
    Comparison,
    Crosscheck,
    Pair,
    Source,
    verdict_of,
)
from aime_appliance.records import Passage

Result = Comparison[Citation] | Crosscheck[Citation]


def result(item: Item) -> Result:
    if not (stored := pointers.stored(item).read()):
        raise BadInput(f"item {item.id} has no result: it is {item.status.state}")
    reader = _Reader(item, stored.sources)
    fields: dict[str, Any] = asdict(stored) | {"id": item.id, "sources": reader.sources}
    if isinstance(stored, Crosscheck):
        fields["claims"] = list(filter(None, map(reader.claim, stored.claims)))
        return replace(Crosscheck(**fields), withdrawn=reader.withdrawn)
    for name in ("conflicts", "differences", "agreements"):
        fields[name] = list(filter(None, map(reader.pair, fields[name])))
    fields["only"] = list(filter(None, map(reader.quotes, stored.only)))
    return replace(Comparison(**fields), withdrawn=reader.withdrawn)


class _Reader:
    def __init__(self, item: Item, sources: list[Source]) -> None:
        self._item = item
        self._passages: list[dict[str, list[tuple[int, Passage]]]] = []
        self.sources: list[Source] = []
        self.withdrawn = 0
        for source in sources:
            by_digest = defaultdict(list)
            holder = pointers.holder(item, source)
            if source.item and holder.folder.exists():
                source = replace(source, title=listed(holder).title)
            elif source.item:
                source = replace(source, title=f"Item {source.item}", problem="it has been deleted")
            with suppress(Damaged):
                transcript = holder.transcript.read()
                for position, passage in enumerate(transcript.passages if transcript else []):
                    by_digest[pointers.digest(passage)].append((position, passage))
            self.sources.append(source)
            self._passages.append(by_digest)

    def quotes(self, quote: list[Pointer]) -> list[Citation]:
        """All of it or nothing."""
        found = []
        for pointer in quote:
            if not (same := self._passages[pointer.source].get(pointer.digest)):
                self.withdrawn += 1
                return []
            _, passage = min(same, key=lambda placed: abs(placed[0] - pointer.passage))
            found.append(pointers.cited(passage, pointer.first, pointer.last, self.sources[pointer.source]))
        return found

    def pair(self, pair: Pair[Pointer]) -> Pair[Citation] | None:
        both = self.quotes(pair.first + pair.second)
        return Pair(both[: len(pair.first)], both[len(pair.first) :]) if both else None

    def claim(self, claim: Claim[Pointer]) -> Claim[Citation] | None:
        if not (text := self._fact(claim.fact) if claim.fact else claim.text):
            self.withdrawn += 1
            return None
        checks = []
        for check in claim.checks:
            evidence = self.quotes(check.evidence)
            checks.append(Check(check.source, check.outcome if evidence else "inconclusive", evidence))
        return Claim(text, claim.fact, verdict_of({check.outcome for check in checks}), checks)

    def _fact(self, name: str) -> str | None:
        number, _, key = name.partition("-")
        with suppress(Damaged):
            minutes = pointers.holder(self._item, Source(int(number))).minutes.read()
            if found := finding_with(minutes, key):
                return found[1].text
        return None

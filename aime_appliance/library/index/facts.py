"""Facts: the items of all minutes, with what cross-checks found about them."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from sqlite3 import Connection
from typing import NamedTuple, cast, get_args

from aime_appliance.errors import BadInput
from aime_appliance.library.index import rows, search, words
from aime_appliance.protocol.corrections import Section, finding_key
from aime_appliance.protocol.knowledge import Fact, SourceCount, Statistics, Verdict, verdict_of

TAGS = (*rows.TAGS.values(), "open", "done", "number", "marked", "edited")
ID = re.compile(r"(\d{1,9})-[0-9a-f]{12}")
Verdicts = dict[str, tuple[Verdict, int]]


class Filter(NamedTuple):
    typed: str = ""
    item: int | None = None
    tags: tuple[str, ...] = ()
    verdict: str | None = None
    owner: str = ""

    @classmethod
    def of(cls, typed: str, item: int | None, tags: tuple[str, ...], verdict: str | None) -> "Filter":
        tags = tuple(_one_of("tag", tag, TAGS) for tag in tags)
        return cls(typed, item, tags, verdict and _one_of("verdict", verdict, get_args(Verdict)))


def _one_of(kind: str, typed: str, known: tuple[str, ...]) -> str:
    name = re.sub(r"[\s#-]", "", typed.lower()).removesuffix("s")
    if name not in known:
        raise BadInput(f"there is no {kind} {typed[:40]!r}: choose from {', '.join(known)}")
    return name


def matching(db: Connection, chosen: Filter, limit: int) -> list[Fact]:
    terms = search.terms_of(db, chosen.typed, words.SHORT_PREFIXES.start)
    if chosen.typed.strip() and not terms:
        return []
    labels = [*map(words.label, chosen.tags), *words.owner_labels(chosen.owner)] or [rows.FACT]
    query = " AND ".join([*(term.query for term in terms), *(f'"{label}"' for label in labels)])
    verdicts = _verdicts(db)
    if not chosen.verdict:
        return list(islice(_facts(db, query, chosen.item, verdicts), limit))
    items = {_item_of(name) for name, (verdict, _) in verdicts.items() if verdict == chosen.verdict}
    wanted = sorted((item for item in items if chosen.item in (None, item)), reverse=True)
    found = chain.from_iterable(_facts(db, query, item, verdicts) for item in wanted)
    return list(islice((fact for fact in found if fact.verdict == chosen.verdict), limit))


def named(db: Connection, name: str) -> Fact | None:
    found = _facts(db, f'"{rows.FACT}"', _item_of(name), _verdicts(db))
    return next((fact for fact in found if fact.id == name), None)


def statistics(db: Connection) -> Statistics:
    by_tag, by_item = Counter[str](), []
    for item, title, stored in db.execute("SELECT id, title, counts FROM items ORDER BY id DESC"):
        if counts := json.loads(stored):
            by_tag.update(counts)
            by_item.append(SourceCount(item, title, counts[""]))
    verdicts = _verdicts(db)
    items = set(map(_item_of, verdicts))
    checked = chain.from_iterable(_facts(db, f'"{rows.FACT}"', item, verdicts) for item in items)
    by_verdict = Counter[str](fact.verdict for fact in checked if fact.verdict)
    return Statistics(by_tag.pop("", 0), dict(by_tag.most_common()), dict(by_verdict), by_item)


def _item_of(name: str) -> int:
    return int(found[1]) if (found := ID.fullmatch(name)) else 0


def _facts(db: Connection, query: str, item: int | None, verdicts: Verdicts) -> Iterator[Fact]:
    for number, keys in search.by_item(search.matches(db, query, item)):
        origin = search.source(db, number)
        for row in (search.row(db, key) for key in keys):
            if row.finding:
                section = cast(Section, row.part)
                key = finding_key(section, row.finding)
                verdict, crosscheck = verdicts.get(f"{number}-{key}", (None, None))
                yield Fact(
                    id=f"{number}-{key}",
                    key=key,
                    section=section,
                    tags=row.tags,
                    verdict=verdict,
                    crosscheck=crosscheck,
                    **{
                        name: getattr(row.finding, name)
                        for name in ("text", "evidence", "owner", "due", "done")
                    },
                    **origin,
                )


def _verdicts(db: Connection) -> Verdicts:
    """Over all cross-checks of a fact, with the last that had something to say."""
    outcomes: dict[str, dict[str, int]] = defaultdict(dict)
    for fact, outcome, crosscheck in db.execute("SELECT fact, outcome, crosscheck FROM verdicts ORDER BY 3"):
        outcomes[fact][outcome] = crosscheck
    return {
        fact: (
            verdict_of(set(found)),
            max(found.get("supports", 0), found.get("contradicts", 0)) or found["inconclusive"],
        )
        for fact, found in outcomes.items()
    }

"""Finding words in titles, minutes and passages."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from sqlite3 import Connection
from typing import Any

from msgspec.structs import asdict

from aime_appliance.library.index import rows, words
from aime_appliance.library.index.rows import FIRST_PASSAGE, ITEM_BITS, Row
from aime_appliance.library.index.store import span
from aime_appliance.library.index.words import Term
from aime_appliance.protocol.knowledge import Hit
from aime_appliance.records import Placed

SHORTEST_PREFIX = words.SHORT_PREFIXES.stop
HITS_PER_ITEM = 3
LOOKED_AT_PER_ITEM = 12
PIECE_CHARACTERS = 200
COMMON = 20_000  # of a word with more rows than this, only the newest count towards `related`
EVERYTHING = (0, 2**63 - 1)


def spoken(db: Connection, item: int | None) -> list[str]:
    found = db.execute("SELECT language FROM items WHERE language != '' AND ifnull(id = ?, 1)", [item])
    return [code for (code,), _ in Counter(found).most_common()]


def terms_of(db: Connection, typed: str, shortest_prefix: int = SHORTEST_PREFIX) -> list[Term]:
    languages = [code for (code,) in db.execute("SELECT code FROM languages")]
    return words.terms(typed, languages or ["en"], shortest_prefix)


def matches(db: Connection, query: str, item: int | None) -> Iterator[int]:
    """Row ids from the top, and lazily: ranking them all is what would make a common word slow."""
    found = db.execute(
        "SELECT rowid FROM terms WHERE terms MATCH ? AND rowid BETWEEN ? AND ? ORDER BY rowid DESC",
        [query, *(EVERYTHING if item is None else span(item))],
    )
    return (key for (key,) in found)


def by_item(keys: Iterable[int]) -> Iterator[tuple[int, list[int]]]:
    """Each item's rows in their own order."""
    return ((item, sorted(group)) for item, group in groupby(keys, lambda key: key >> ITEM_BITS))


def row(db: Connection, key: int) -> Row:
    return rows.decode((db.execute("SELECT body FROM rows WHERE id = ?", [key]).fetchone() or [b""])[0])


def source(db: Connection, item: int) -> dict[str, Any]:
    title, created = db.execute("SELECT title, created FROM items WHERE id = ?", [item]).fetchone()
    return {"item": item, "title": title, "created": created}


def hits(db: Connection, typed: str, item: int | None, limit: int) -> list[Hit]:
    if not (terms := terms_of(db, typed)):
        return []
    most = HITS_PER_ITEM if item is None else limit

    def best(groups: Iterable[tuple[int, list[int]]]) -> list[Hit]:
        found = (hit for number, keys in groups for hit in _best(db, number, keys, terms, typed, most))
        return list(islice(found, limit))

    together = best(by_item(matches(db, " AND ".join(term.query for term in terms), item)))
    return together or best(_apart(db, terms, item) if len(terms) > 1 else [])


def _apart(db: Connection, terms: list[Term], item: int | None) -> Iterator[tuple[int, list[int]]]:
    """The items that hold all the words, if not in one passage: a row for each word, then the rest."""

    def newest(term: Term, at_most: int) -> int:
        query = "SELECT rowid FROM terms WHERE terms MATCH ? AND rowid BETWEEN ? AND ? ORDER BY rowid DESC"
        found = db.execute(query, [term.query, span(item or 0)[0], span(at_most)[1]]).fetchone()
        return int(found[0]) >> ITEM_BITS if found else 0

    exact = [term._replace(prefix=None) for term in terms]  # a prefix is gathered anew for each query
    number = item or 2**34
    while number := min(newest(term, number) for term in exact):
        each = [sorted(matches(db, term.query, number)) for term in exact]
        if all(each):
            yield number, list(dict.fromkeys(keys[-1] for keys in each))
        number -= 1


def _best(db: Connection, item: int, keys: list[int], terms: list[Term], typed: str, most: int) -> list[Hit]:
    """The words as they were typed come first."""
    found = (_hit(row(db, key), terms, source(db, item)) for key in keys[: max(LOOKED_AT_PER_ITEM, 2 * most)])
    phrase = " ".join(words.WORD.findall(typed)).casefold()
    marked = [hit for hit in found if hit.marks]
    best = sorted(marked, key=lambda hit: phrase not in hit.text.casefold())[:most]
    return [hit for hit in marked if hit in best][:most]


def _hit(found: Row, terms: list[Term], origin: dict[str, Any]) -> Hit:
    text = found.text
    met = {
        word.span(): which
        for word in words.WORD.finditer(text)
        if (which := {term for term in terms if term.meets(word[0], found.language)})
    }

    def richness(start: int) -> int:
        return len(set().union(*(met[at] for at in met if start <= at[0] < start + PIECE_CHARACTERS * 0.7)))

    first = max((start for start, _ in islice(met, 50)), key=richness, default=0)
    start, end = _piece(text, first)
    opening, closing = "… " * (start > 0), " …" * (end < len(text))
    shift = len(opening) - start
    placed = found.passage or next(iter(found.finding.evidence if found.finding else []), None)
    place: dict[str, Any] = {name: getattr(placed, name, None) for name in (*asdict(Placed()), "speaker")}
    marks = [(a + shift, b + shift) for a, b in met if start <= a and b <= end]
    part: Any = found.part
    return Hit(part=part, text=opening + text[start:end] + closing, marks=marks, **place, **origin)


def _piece(text: str, around: int) -> tuple[int, int]:
    start = max(0, min(around - PIECE_CHARACTERS // 4, len(text) - PIECE_CHARACTERS))
    start = start and (text.find(" ", start, around) + 1 or around)
    end = text.find(" ", start + PIECE_CHARACTERS, start + 2 * PIECE_CHARACTERS)
    return start, end if end > 0 else min(len(text), start + 2 * PIECE_CHARACTERS)


def related(db: Connection, typed: str, item: int | None, limit: int) -> list[tuple[int, int]]:
    """In a dialogue, question and answer are neighbours, so a word counts for those too."""
    scores = Counter[int]()
    for term in terms_of(db, typed):
        keys = [k for k in islice(matches(db, term.query, item), COMMON) if k % 2**ITEM_BITS >= FIRST_PASSAGE]
        weight = round(100 * math.log(2 + COMMON / (len(keys) + 1)))
        near = {key + step: weight // 2 for key in keys for step in (-1, 1)}
        scores.update(near | dict.fromkeys(keys, weight))
    best = sorted(scores, key=lambda key: (scores[key], key), reverse=True)[:limit]
    places = (
        divmod(key - FIRST_PASSAGE, 2**ITEM_BITS) for key in best if key % 2**ITEM_BITS >= FIRST_PASSAGE
    )
    return list(places)

"""The index file: keeping it in step with the folders, healing it, and scrubbing it."""

import json
import logging
import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from enum import IntEnum
from sqlite3 import Connection
from typing import TypeVar

import msgspec

from aime_appliance import files
from aime_appliance.errors import AimeError, NotFound, explained
from aime_appliance.library.index import rows, words
from aime_appliance.library.index.rows import ITEM_BITS, Content
from aime_appliance.library.items import Library

log = logging.getLogger(__name__)

T = TypeVar("T")
BATCH_SECONDS = 2  # a rebuild lets others in this often
SETTLED_NS = 20_000_000  # a folder can change again within one tick of the file system's clock
UNSETTLED = -1
_FAULTS = (sqlite3.DatabaseError, msgspec.DecodeError, json.JSONDecodeError, UnicodeError, OSError)
SCHEMA = """
    CREATE TABLE state(version TEXT, residue INTEGER);
    CREATE TABLE items(id INTEGER PRIMARY KEY, stamp INTEGER, finished, title, created, language, counts);
    CREATE TABLE rows(id INTEGER PRIMARY KEY, body BLOB);
    CREATE VIRTUAL TABLE terms USING fts5(words, content='', detail=none, tokenize=ascii);
    CREATE TABLE languages(code TEXT PRIMARY KEY);
    CREATE TABLE verdicts(fact TEXT, crosscheck INTEGER, source INTEGER, outcome TEXT);
"""


class Residue(IntEnum):
    """What removed rows have left behind. It is stored, so that a crash only puts the scrubbing off."""

    NONE = 0
    HARMLESS = 1  # words that the item's folder still holds
    SECRET = 2


class Store:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._folder = library.folder / "index"
        self._path = self._folder / "index.sqlite"

    def read(self, query: Callable[[Connection], T]) -> T:
        """The answer of an index that is whole and up to date."""

        def attempt() -> T:
            while not self._using(self._catch_up):
                time.sleep(0.01)
            return self._using(query)

        with suppress(_Broken):
            return attempt()
        try:
            return attempt()
        except _Broken as error:
            raise AimeError(f"the search index cannot be built: {error}") from None

    def write(self, number: int, residue: Residue) -> None:
        """If this fails, the file goes instead: the next reader builds it again."""

        def change(db: Connection) -> None:
            self._look_at(db, number, residue)
            db.execute("UPDATE state SET residue = max(residue, ?) WHERE residue", [residue])

        with suppress(_Broken):
            self._using(change)

    def _using(self, work: Callable[[Connection], T]) -> T:
        if not self._folder.is_dir():
            self._library.create()
            self._folder.mkdir(exist_ok=True)
        with files.locked(self._folder / "lock"):
            try:
                with closing(self._connect()) as db:
                    with db:
                        result = work(db)
                    if db.execute("SELECT residue FROM state").fetchone()[0] == Residue.SECRET:
                        self._scrub(db)
                    return result
            except _FAULTS as error:
                cause = getattr(error, "sqlite_errorname", None) or str(explained(error))
                log.info("the search index is dropped: %s", cause)
                self._drop()
                raise _Broken("the disk is full" if cause == "SQLITE_FULL" else cause) from None

    def _connect(self) -> Connection:
        with suppress(sqlite3.DatabaseError):
            if self._path.exists():
                db = sqlite3.connect(self._path)
                if db.execute("SELECT version FROM state").fetchall() == [(words.VERSION,)]:
                    return db
        self._drop()
        self._path.touch()  # SQLite's own mode would keep the group from writing
        db = sqlite3.connect(self._path)
        db.executescript(f"BEGIN; {SCHEMA}")
        db.execute("INSERT INTO state VALUES (?, 0)", [words.VERSION])
        db.commit()
        return db

    def _drop(self) -> None:
        for path in self._folder.glob("index.*"):
            path.unlink()

    def _scrub(self, db: Connection) -> None:
        """FTS5 keeps removed terms until it merges, and SQLite keeps old bytes between its records."""
        with db:
            db.execute("INSERT INTO terms(terms) VALUES ('optimize')")
        draft = self._path.with_suffix(".draft")
        draft.write_bytes(b"")
        db.execute("VACUUM INTO ?", [str(draft)])
        with closing(sqlite3.connect(draft)) as clean, clean:
            clean.execute("UPDATE state SET residue = 0")
        files.sync(draft)
        draft.replace(self._path)
        files.sync(self._folder)

    def _catch_up(self, db: Connection) -> bool:
        """False while there is more to do."""
        with os.scandir(self._library.items_folder) as entries:
            stamps = {int(e.name): _stamp(e.stat) for e in entries if e.name.isdecimal()}
        known = dict(db.execute("SELECT id, stamp FROM items"))
        stale = [n for n, stamp in stamps.items() if known.get(n) != stamp]
        deadline = time.monotonic() + BATCH_SECONDS
        for number in [*known.keys() - stamps.keys(), *sorted(stale, key=lambda n: (n in known, n))]:
            if number not in known and time.monotonic() > deadline:
                return False
            self._look_at(db, number, None)
        return True

    def _look_at(self, db: Connection, number: int, residue: Residue | None) -> None:
        """Without being told, take words that an item lost after it was finished for a secret."""
        was_finished = db.execute("SELECT 1 FROM items WHERE id = ? AND finished", [number]).fetchone()
        try:
            item = self._library[number]
            stamp = _stamp(item.folder.stat)
            stamp = UNSETTLED if 0 <= time.time_ns() - stamp < SETTLED_NS else stamp
            content = rows.content_of(item)
            about = [content.finished, content.title, content.created, content.language]
            counts = json.dumps(content.counts)
            db.execute("REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?)", [number, stamp, *about, counts])
        except NotFound:
            content = Content("", 0, "", True, {}, [])
            if db.execute("DELETE FROM items WHERE id = ?", [number]).rowcount:
                db.execute("UPDATE state SET residue = ?", [Residue.SECRET])
        if _replace(db, number, content):
            left = residue or (Residue.SECRET if was_finished and content.finished else Residue.HARMLESS)
            db.execute("UPDATE state SET residue = max(residue, ?)", [left])
            resting_on_it = db.execute("SELECT DISTINCT crosscheck FROM verdicts WHERE source = ?", [number])
            for (crosscheck,) in resting_on_it.fetchall():
                self._look_at(db, crosscheck, residue)


class _Broken(Exception):
    """The file was of no use, and is gone."""


def _stamp(stat: Callable[[], os.stat_result]) -> int:
    """Files are replaced whole, which touches their folder."""
    try:
        return stat().st_mtime_ns
    except FileNotFoundError:
        return 0


def span(number: int) -> tuple[int, int]:
    """The first and last id that the item's rows can have."""
    return number << ITEM_BITS, ((number + 1) << ITEM_BITS) - 1


def _replace(db: Connection, number: int, content: Content) -> bool:
    """Write only the rows that differ. Say whether any was removed."""
    old = dict(db.execute("SELECT id, body FROM rows WHERE id BETWEEN ? AND ?", span(number)))
    new = {key: rows.encode(row) for key, row in content.rows.items()}
    removed = [key for key, body in old.items() if new.get(key) != body]
    added = [key for key, body in new.items() if old.get(key) != body]
    db.executemany(
        "INSERT INTO terms(terms, rowid, words) VALUES ('delete', ?, ?)",
        ((key, rows.decode(old[key]).terms) for key in removed),
    )
    db.executemany("DELETE FROM rows WHERE id = ?", zip(removed))
    db.executemany("INSERT INTO rows VALUES (?, ?)", ((key, new[key]) for key in added))
    db.executemany(
        "INSERT INTO terms(rowid, words) VALUES (?, ?)", ((k, content.rows[k].terms) for k in added)
    )
    languages = {content.rows[key].language for key in added}
    db.executemany("INSERT OR IGNORE INTO languages VALUES (?)", zip(languages))
    db.execute("DELETE FROM verdicts WHERE crosscheck = ?", [number])
    verdicts = ((fact, number, source, outcome) for fact, source, outcome in content.verdicts)
    db.executemany("INSERT INTO verdicts VALUES (?, ?, ?, ?)", verdicts)
    return bool(removed)

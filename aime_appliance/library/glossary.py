"""The owner's terms, each with the ways in which a recogniser mishears it."""

import unicodedata
from collections.abc import Iterable

from tinydb import where

from aime_appliance.errors import BadInput, NotFound
from aime_appliance.library import tables
from aime_appliance.library.items import Library
from aime_appliance.records import Term

MAX_LENGTH = 100


class Glossary:
    def __init__(self, library: Library) -> None:
        self._library = library
        self.path = library.folder / "glossary.json"

    def terms(self) -> list[Term]:
        return [Term(row["term"], row["sounds_like"]) for row in tables.reading(self.path).all()]

    def add(self, term: str, sounds_like: Iterable[str] = ()) -> None:
        """Adding a known term again adds to its sound-alikes."""
        term, heard = _tidy(term), [_tidy(sound) for sound in sounds_like]
        self._library.create()
        with tables.writing(self.path) as table:
            for other in self.terms():
                if other.term.casefold() == term.casefold():
                    heard = other.sounds_like + heard
                elif taken := _folded([term, *heard]) & _folded([other.term, *other.sounds_like]):
                    raise BadInput(f"'{min(taken)}' already stands for '{other.term}'")
            row = {"key": term.casefold(), "term": term, "sounds_like": list(dict.fromkeys(heard))}
            table.upsert(row, where("key") == row["key"])

    def remove(self, term: str) -> None:
        self._library.create()
        with tables.writing(self.path) as table:
            if not table.remove(where("key") == _tidy(term).casefold()):
                raise NotFound(f"'{term}' is not in the glossary")


def _folded(texts: list[str]) -> set[str]:
    return {text.casefold() for text in texts}


def _tidy(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(text) <= MAX_LENGTH or not text.isprintable():
        raise BadInput(f"a term or sound-alike needs 1 to {MAX_LENGTH} printable characters")
    return text

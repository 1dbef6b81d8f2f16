"""The owner's terms, each with the ways in which a recogniser mishears it."""

import unicodedata
from collections.abc import Iterable

from tinydb import where

from aime_appliance.errors import BadInput, NotFound
from aime_appliance.library import tables
from aime_appliance.library.items import Library
from aime_appliance.records import Term

MAX_LENGTH = 100
MOST_TERMS = 10_000
MOST_SOUND_ALIKES = 50  # of one term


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
            others = {other.term.casefold(): other for other in self.terms()}
            known = others.pop(term.casefold(), Term(term))
            heard = list(dict.fromkeys(known.sounds_like + heard))
            if len(others) >= MOST_TERMS:
                raise BadInput(f"the glossary may have {MOST_TERMS:,} terms at most")
            if len(heard) > MOST_SOUND_ALIKES:
                raise BadInput(f"a term may have {MOST_SOUND_ALIKES} sound-alikes at most")
            spellings = _folded([term, *heard])
            for other in others.values():
                if taken := spellings & _folded([other.term, *other.sounds_like]):
                    raise BadInput(f"'{min(taken)}' already stands for '{other.term}'")
            row = {"key": term.casefold(), "term": term, "sounds_like": heard}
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

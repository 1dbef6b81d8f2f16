"""The owner's terms, each with the ways in which a recogniser mishears it."""

import unicodedata
from collections.abc import Iterable

from msgspec.structs import asdict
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
        self.add_all([Term(term, list(sounds_like))])

    def add_all(self, terms: Iterable[Term]) -> None:
        """All or none. Adding a known term again adds to its sound-alikes."""
        self._library.create()
        with tables.writing(self.path) as table:
            known = {term.term.casefold(): term for term in self.terms()}
            keys = {spelling: key for key, term in known.items() for spelling in _spellings(term)}
            for typed in terms:
                name = _tidy(typed.term)
                heard = known.get(key := name.casefold(), Term(name)).sounds_like
                term = Term(name, list(dict.fromkeys([*heard, *map(_tidy, typed.sounds_like)])))
                for spelling in _spellings(term):
                    if keys.setdefault(spelling, key) != key:
                        raise BadInput(f"'{spelling}' already stands for '{known[keys[spelling]].term}'")
                known[key] = term
                if len(known) > MOST_TERMS:
                    raise BadInput(f"the glossary may have {MOST_TERMS:,} terms at most")
                if len(term.sounds_like) > MOST_SOUND_ALIKES:
                    raise BadInput(f"a term may have {MOST_SOUND_ALIKES} sound-alikes at most")
            rows = ({"key": key, **asdict(term)} for key, term in known.items())
            table.storage.write({table.default_table_name: {str(n): row for n, row in enumerate(rows, 1)}})

    def remove(self, term: str) -> None:
        self._library.create()
        with tables.writing(self.path) as table:
            if not table.remove(where("key") == _tidy(term).casefold()):
                raise NotFound(f"'{term}' is not in the glossary")


def _spellings(term: Term) -> list[str]:
    return sorted(text.casefold() for text in (term.term, *term.sounds_like))


def _tidy(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(text) <= MAX_LENGTH or not text.isprintable():
        raise BadInput(f"a term or sound-alike needs 1 to {MAX_LENGTH} printable characters")
    return text

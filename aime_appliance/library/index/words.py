"""Words as the index holds them: without case or accents, and beside their stems."""

import re
import threading
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import Stemmer

VERSION = f"5 {Stemmer.version()} {unicodedata.unidata_version}"  # another gives other terms
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W_{_UNSPACED}]"
WORD = re.compile(
    rf"\d{{1,3}}(?:[.,\u00a0\u202f]\d{{3}})+(?!\d)|{_LETTER}+(?:[\u0300-\u036f\u00ad]+{_LETTER}*)*|[{_UNSPACED}]"
)
_MARKS = re.compile(r"[\W_]")
_CYRILLIC = re.compile("[а-я]")
_FLEETING_VOWEL = re.compile("(?<=..[^аеиоуыэюя])[ое](?=[кц]$)")  # рынок, рынка
_LONGEST_WORD = 60
_SHORTEST_PART = 4  # of a German compound
SHORT_PREFIXES = range(2, 5)  # gathering these from the vocabulary is slow, so facts hold them as terms
_stemming = threading.Lock()


class Term(NamedTuple):
    """One typed word: any of these forms, or any word that begins with the prefix."""

    forms: frozenset[str]
    prefix: str | None

    @property
    def query(self) -> str:
        """Forms hold only letters and digits, so nothing typed can become FTS5 syntax."""
        quoted = [f'"{form}"' for form in sorted(self.forms)]
        if self.prefix:
            quoted.append(f'"·{self.prefix}"' if len(self.prefix) in SHORT_PREFIXES else f'"{self.prefix}"*')
        return f"({' OR '.join(quoted)})"

    def meets(self, word: str, language: str) -> bool:
        held = _held(word, language)
        return not self.forms.isdisjoint(held) or bool(self.prefix and _plain(word).startswith(self.prefix))


def terms(typed: str, languages: Iterable[str], shortest_prefix: int) -> list[Term]:
    found = []
    for word in WORD.findall(typed):
        if plain := _plain(word):
            forms = {form for language in languages for form in _forms(word, language)}
            tails = {f"§{form}" for form in forms} if "de" in languages else set()
            is_prefix = len(plain) >= shortest_prefix and not plain.isdigit()
            found.append(Term(frozenset(forms | tails), plain if is_prefix else None))
    return list(dict.fromkeys(found))


def indexed(text: str, language: str) -> str:
    return " ".join(chain.from_iterable([_held(word, language) for word in WORD.findall(text)]))


def beginnings(text: str) -> str:
    return " ".join(map(_beginnings, WORD.findall(text)))


@lru_cache(maxsize=200_000)
def _beginnings(word: str) -> str:
    plain = _plain(word)
    return " ".join(f"·{plain[:length]}" for length in SHORT_PREFIXES if length <= len(plain))


def label(name: str) -> str:
    """A term that no text can hold."""
    return f"¶{_plain(name)}"


def owner_labels(name: str) -> list[str]:
    """One for each word, so that "anna" and "muller" both find what Anna Müller has to do."""
    return [f"¶{label(word)}" for word in WORD.findall(name) or name.split()]


@lru_cache(maxsize=200_000)
def _held(word: str, language: str) -> tuple[str, ...]:
    forms = _forms(word, language)
    if word[0].isdigit():
        return tuple(sorted(forms | set(map(_plain, _MARKS.split(word)))))
    if language == "de" and not word.islower():  # "Budget" finds "Werbebudgets"
        stem = min(forms, key=len)
        forms |= {f"§{stem[cut:]}" for cut in range(_SHORTEST_PART, len(stem) - _SHORTEST_PART + 1)}
    return tuple(sorted(forms))


def _forms(word: str, language: str) -> set[str]:
    lower = unicodedata.normalize("NFKC", word[:_LONGEST_WORD]).lower().replace("ё", "е").replace("\xad", "")
    with _stemming:
        if not _CYRILLIC.match(lower):
            return {_plain(lower), _plain(_stemmer("en" if language == "ru" else language).stemWord(lower))}
        stem = _FLEETING_VOWEL.sub("", _stemmer("ru").stemWord(lower))
    bare = lower.rstrip("аеиоуыэюяйь")  # Snowball takes "канала" and "Ивана" for verbs
    return {_plain(form) for form in (lower, stem, bare if len(bare) > len(stem) else stem)}


def _plain(word: str) -> str:
    return _MARKS.sub("", unicodedata.normalize("NFKD", word[:_LONGEST_WORD]).casefold())


@cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    try:
        return Stemmer.Stemmer(language, 0)
    except KeyError:
        return Stemmer.Stemmer("en", 0)

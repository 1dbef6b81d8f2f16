"""Find a quote in a text, whatever its spaces, quotation marks, ligatures and hyphenation."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from aime_appliance.records import Evidence, Passage, place_of

_MARKS = {"'": "\"'`´‘’‚‛“”„‟«»‹›", "-": "‐‑‒–—−\u00ad\ufffe"}
_PLAIN = {mark: plain for plain, marks in _MARKS.items() for mark in marks}
# What never changes the sense. A hyphen before a digit is a sign or a range; a space between digits counts.
_SLACK = re.compile(r"'|-(?! ?\d)|(?<!\d) +| +(?![\d ])|(?<= ) +")


def span(quote: str, text: str) -> tuple[int, int] | None:
    """Where the quote is in the text. It never begins or ends inside a word or a number."""
    wanted, _ = _skeleton(quote)
    letters, places = _skeleton(text)
    at = letters.find(wanted) if wanted else -1
    while at >= 0:
        start, end = places[at], places[at + len(wanted) - 1] + 1
        if not _splits(text, start) and not _splits(text, end):
            return start, end
        at = letters.find(wanted, at + 1)
    return None


def locate(quote: str, passages: Iterable[Passage], page: int | None = None) -> Evidence | None:
    """The source's own words for a quote that is said to be on a page: there, or on a neighbouring one."""
    candidates = [passage for passage in passages if not passage.described]
    if page is not None:
        distances = [(abs(p.page - page), index) for index, p in enumerate(candidates) if p.page]
        candidates = [candidates[index] for distance, index in sorted(distances) if distance <= 1]
    for passage in candidates:
        if found := span(quote, passage.text):
            return Evidence(quote=passage.text[slice(*found)], speaker=passage.speaker, **place_of(passage))
    return None


def _skeleton(text: str) -> tuple[str, list[int]]:
    """What is compared, and the place in the text of each of its characters."""
    folded = [_folded(character) for character in text]
    places = [index for index, characters in enumerate(folded) for _ in characters]
    marked = _SLACK.sub(lambda slack: "\0" * len(slack[0]), "".join(folded))
    return marked.replace("\0", ""), [
        place for place, kept in zip(places, marked, strict=True) if kept != "\0"
    ]


@cache
def _folded(character: str) -> str:
    if character.isspace():
        return " "
    form = "NFD" if character.isdigit() else "NFKD"  # 10² is not 102
    return _PLAIN.get(character) or unicodedata.normalize(form, character).casefold()  # type: ignore[arg-type]


def _splits(text: str, at: int) -> bool:
    """Whether a cut here would turn "unsafe" into "safe", "1,500" into "500" or "-5" into "5"."""
    before, after = text[max(at - 2, 0) : at], text[at : at + 2]
    spaced_script = before[-1:] < "\u2e80"
    return bool(
        (before[-1:].isalnum() and after[:1].isalnum() and spaced_script)
        or re.search(r"\d[.,]\|\d|\d\|[.,]\d|(?:^|\s)[-−]\|\d|[^\W\d]-\|\w|n\|['’]t", f"{before}|{after}")
    )

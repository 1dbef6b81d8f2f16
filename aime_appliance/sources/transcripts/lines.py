"""What all readers share: numbered, tidy lines, and times."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

CLOCK = r"\d{1,3}(?::\d{1,2}){1,2}(?:[.,]\d{1,3})?"
WORDS_A_SECOND = 2.5  # to guess the end of a last turn

_SENTENCE_END = re.compile(r"[.?!…。？！][\"'”’»“)*]*$")
_INVISIBLE = re.compile("[\x80-\x9f\u200b\u200e\u200f\u202a-\u202e]")


class Line(NamedTuple):
    number: int
    text: str


def numbered(text: str) -> list[Line]:
    """Editors count only newlines, so the parts around a form feed or U+2028 share a number."""
    return [
        Line(number, tidy(part))
        for number, line in enumerate(text.split("\n"), 1)
        for part in line.splitlines() or [""]
    ]


def tidy(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        text = _INVISIBLE.sub("", _repairer()(text))
    return " ".join(text.split())


@cache
def _repairer() -> Callable[[str], str]:
    import ftfy

    repairs = ftfy.TextFixerConfig(
        unescape_html=False,
        fix_latin_ligatures=False,
        fix_character_width=False,
        uncurl_quotes=False,
        explain=False,
    )
    return partial(ftfy.fix_text, config=repairs)


def ends_a_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-6:]))


def seconds(clock: str) -> float:
    """Teams leaves out leading zeros, so its `2.90` is 2 s and 90 ms."""
    whole, _, fraction = clock.replace(",", ".").partition(".")
    total = sum(int(part) * 60**place for place, part in enumerate(reversed(whole.split(":"))))
    return round(total + int(fraction.ljust(3, "0") if is_padded(whole) else fraction or 0) / 1000, 3)


def is_padded(clock: str) -> bool:
    return not re.search(r":\d(?!\d)", clock)


def is_exact(clock: str) -> bool:
    """Whether this must be a place in a recording. People also say and write `10:30`."""
    return not re.fullmatch(r"\d+:\d+", clock)

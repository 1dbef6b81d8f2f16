"""Put right what a recogniser misheard. Code does it, because a small model will not do so reliably."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache

from aime_appliance.records import Term

_OPENING = re.compile(r"(?<!\w)(?:\w+|\S)")


def corrector(terms: list[Term]) -> Callable[[str], str]:
    """Replaces sound-alikes as whole words, in any letter case. The time does not grow with the glossary."""
    right = {sound.casefold(): term.term for term in terms for sound in term.sounds_like}
    if not right:
        return lambda text: text
    # A term that is already right must win over a sound-alike inside it.
    spellings = {spelling for term in terms for spelling in (term.term, *term.sounds_like)}
    by_opening = defaultdict(list)
    for spelling in sorted(spellings, key=lambda spelling: (-len(spelling), spelling)):
        by_opening[_OPENING.findall(spelling)[0].casefold()].append(spelling)
    pattern = cache(_whole_words)

    def correct(text: str) -> str:
        parts, done = [], 0
        for opening in _OPENING.finditer(text):
            for spelling in by_opening.get(opening[0].casefold(), ()):
                if opening.start() >= done and (found := pattern(spelling).match(text, opening.start())):
                    parts += [text[done : found.start()], right.get(spelling.casefold(), found[0])]
                    done = found.end()
        return "".join(parts) + text[done:]

    return correct


def _whole_words(spelling: str) -> re.Pattern[str]:
    return re.compile(r"\s+".join(map(re.escape, spelling.split())) + r"(?!\w|['’]t\b)", re.IGNORECASE)

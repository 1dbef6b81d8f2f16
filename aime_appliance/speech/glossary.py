"""Put right what a recogniser misheard. Code does it, because a small model will not do so reliably."""

import re
from collections.abc import Callable

from aime_appliance.records import Term


def corrector(terms: list[Term]) -> Callable[[str], str]:
    """Replaces sound-alikes as whole words, in any letter case. A second pass changes nothing."""
    right = {sound: term.term for term in terms for sound in term.sounds_like}
    if not right:
        return lambda text: text
    # A term that is already right must win over a sound-alike inside it.
    spellings = sorted({*right, *(term.term for term in terms)}, key=len, reverse=True)
    groups = "|".join("({})".format(r"\s+".join(map(re.escape, s.split()))) for s in spellings)
    pattern = re.compile(rf"(?<!\w)(?:{groups})(?!\w|['’]t\b)", re.IGNORECASE)
    by_case = {sound.casefold(): term for sound, term in right.items()}

    def replacement(found: re.Match[str]) -> str:
        return by_case.get(spellings[(found.lastindex or 1) - 1].casefold(), found[0])

    return lambda text: pattern.sub(replacement, text)

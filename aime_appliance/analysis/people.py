"""Whom a sentence names: a speaker, however shortened, or someone else by name."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from aime_appliance.analysis.chunks import Sentence
from aime_appliance.analysis.discourse import Discourse
from aime_appliance.analysis.tongue import Tongue

NAME = r"[^\W\d_a-zäöüßа-яё][^\W\d_]+(?:[ -][^\W\d_a-zäöüßа-яё][^\W\d_]+){0,2}"


def mentioned(text: str, sentence: Sentence, talk: Discourse) -> Iterator[tuple[re.Match[str], str]]:
    speakers = [
        (found, name)
        for name, ways in _ways_to_call(tuple(talk.speakers), sentence.tongue.patterns.get("role")).items()
        for found in ways.finditer(text)
    ]
    yield from speakers
    for found in re.finditer(rf"(?<!\w){NAME}", text):
        known = any(other.start() < found.end() and found.start() < other.end() for other, _ in speakers)
        if not known and len(found[0]) > 2 and not found[0].isupper() and is_name(found[0], sentence, talk):
            yield found, found[0]


def speaker_in(text: str, sentence: Sentence, talk: Discourse) -> str | None:
    """The one speaker whom it names."""
    named = {name for _, name in mentioned(text, sentence, talk) if name in talk.speakers}
    return named.pop() if len(named) == 1 else None


def called(speaker: str, tongue: Tongue) -> str:
    """At the start of a sentence, a role takes an article."""
    is_a_role = tongue.cue("role", speaker.rpartition(" ")[2]) and not speaker.lower().startswith("the ")
    return tongue.phrases["role"].format(who=speaker) if is_a_role else speaker


def is_name(words: str, sentence: Sentence, talk: Discourse) -> bool:
    tongue = sentence.tongue
    if sentence.plain.startswith(words) and words.lower() in talk.common_words and words not in talk.speakers:
        return False
    return all(
        tongue.is_content(word) and tongue.root(word) not in tongue.calendar | tongue.wording_roots
        for word in words.split()
    )


@lru_cache(maxsize=8)
def _ways_to_call(speakers: tuple[str, ...], roles: str | None) -> dict[str, re.Pattern[str]]:
    """In full, by initials, or by a part that is nobody else's."""
    patterns = {}
    for name in speakers:
        words, ways = name.split(), [f"(?i:{re.escape(name)})"]
        if len(words) > 1 and all(word.isalpha() for word in words):
            others = {word for other in speakers if other != name for word in other.split()}
            initials = "".join(word[0] for word in words).upper()
            role = f"(?: (?:{roles}))?" if roles else ""
            ways += [f"(?i:{one} {other}{role})" for one, other in pairwise(words) if {one, other} - others]
            ways += [initials, initials[:2]]
            if len(words) == 2 and words[0] not in others:
                is_a_role = roles and re.fullmatch(roles, words[1], re.IGNORECASE)
                ways.append(rf"(?i:{words[0][:6]}\w*{role})" if is_a_role else words[0])
        patterns[name] = re.compile(rf"(?<!\w)(?:{'|'.join(ways)})(?!\w)")
    return patterns

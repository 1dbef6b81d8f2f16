"""`Speaker: text`, told apart from `Decision: text` and from a colon in a sentence."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from aime_appliance.records import Passage
from aime_appliance.sources.transcripts.lines import ends_a_sentence

BULLET = r"(?:[-–—•·*>]{1,3} ?|\d{1,3}[.)] )"
HEADINGS = frozenset(Path(__file__).with_name("headings.txt").read_text("utf-8").split())
PARTICLES = {"al", "bin", "da", "de", "del", "den", "der", "di", "du", "la", "le", "ten", "van", "von", "zu"}
MOST_WORDS = 8

_COLON = r"\*{0,3} ?(?::\*{0,3}(?: |(?=[^\W\d])|$)|：\*{0,3} ?)"
_LABEL = re.compile(
    rf"{BULLET}?\*{{0,3}}(?:\[(?P<bracketed>[^\[\]]{{1,80}})\]{_COLON}"
    r"|\[(?P<numbered>(?i:speaker|sprecher|спикер)[ _]?\w{1,3})\]\*{0,3} ?"
    rf"|(?P<bare>[+(@]?\w[^:：!?\"“„«。，]{{0,79}}?){_COLON})"
)
_IN_BRACKETS = re.compile(r"^(\[[^\[\]]{1,80}\]) ")
_CLAUSE = re.compile(
    r"^(I|[Ww]e|[Ss]he|[Ii]ch|[Ww]ir|[Яя]|[Мм]ы) [a-zа-я]| (is|was|said|says|ist|war|sagte?)\b"
)
_OCCASION = re.compile(
    r"\d{4}|meeting|call|sync|weekly|kick-?off|minutes|notes|transcript|sitzung|besprechung|protokoll|встреч|совещ",
    re.IGNORECASE,
)


class Label(NamedTuple):
    name: str
    words: str


def label(text: str) -> Label | None:
    """What may be a speaker's name at the start of a line."""
    if not (found := _LABEL.match(text)):
        return None
    name = found[found.lastgroup or 0].strip()
    fits = 0 < len(name.split()) <= MOST_WORDS and not is_heading(name) and not _CLAUSE.search(name)
    return Label(name, text[found.end() :].strip()) if fits else None


def is_heading(name: str) -> bool:
    words = re.findall(r"[^\W\d_]+", name.casefold().replace(".", ""))
    return bool(words) and HEADINGS.issuperset(words)


def looks_like_a_name(name: str) -> bool:
    if not any(map(str.isalpha, name)):
        return sum(map(str.isdigit, name)) >= 5  # a caller's number
    words = [word for word in re.sub(r"\(.*\)", "", name).split() if word not in PARTICLES]
    # A sentence would begin with a capital, so a word or two without any are someone's screen name.
    return sum(map(str.islower, words)) * 2 < len(words) or (name.islower() and len(words) <= 2)


def with_speakers(passages: list[Passage]) -> list[Passage]:
    """Split off the labels, if the file has them. The lines of one cue or turn become one passage."""
    passages = _with_colons([passage for passage in passages if passage.text])
    named = {passage.speaker.casefold(): passage.speaker for passage in passages if passage.speaker}
    labels = [label(passage.text) for passage in passages]
    names = named or _speakers(passages, labels)
    turns: list[tuple[Passage, list[str]]] = []
    speaker = None
    for passage, found in zip(passages, labels, strict=True):
        if found and (name := names.get(found.name.casefold())):
            speaker = name
            turns.append((replace(passage, speaker=speaker), [found.words]))
        elif turns and _goes_on(turns[-1][0], passage):
            turns[-1][1].append(passage.text)
        else:
            turns.append((passage if named else replace(passage, speaker=speaker), [passage.text]))
    result = [replace(passage, text=" ".join(texts).strip()) for passage, texts in turns]
    return [passage for passage in result if passage.text]


def _goes_on(before: Passage, passage: Passage) -> bool:
    same_place = (before.start, before.end, before.line) == (passage.start, passage.end, passage.line)
    return same_place and passage.speaker in (None, before.speaker)


def _with_colons(passages: list[Passage]) -> list[Passage]:
    """`[Anna] Hello.` names a speaker where most lines do so. Elsewhere it is `[Music]` or `[laughs]`."""
    texts = [_IN_BRACKETS.sub(r"\1: ", passage.text) for passage in passages]
    if sum(text != passage.text for passage, text in zip(passages, texts, strict=True)) * 2 <= len(texts):
        return passages
    return [replace(passage, text=text) for passage, text in zip(passages, texts, strict=True)]


def _speakers(passages: list[Passage], labels: list[Label | None]) -> dict[str, str]:
    """Each speaker's first spelling, by the name in lower case. Empty if labels are the exception."""
    labelled = [(passage, label) for passage, label in zip(passages, labels, strict=True) if label]
    # Where other turns have no bullets, `- Oven: late` is part of someone's list.
    unlisted = [label for passage, label in labelled if not (passage.line and re.match(BULLET, passage.text))]
    found = unlisted if len({label.name for label in unlisted}) > 1 else [label for _, label in labelled]
    counts = Counter(label.name.casefold() for label in found)
    names: dict[str, str] = {}
    for name, _ in found[bool(found) and _is_title(found[0], counts) :]:
        if counts[name.casefold()] > 1 or looks_like_a_name(name):
            names.setdefault(name.casefold(), name)
    places = [(passage.start, passage.line) for passage in passages]
    first = next((at for at, label in enumerate(labels) if label and label.name.casefold() in names), 0)
    spoken, turns = len(set(places[first:])), sum(counts[name] for name in names)
    if len(names) == 1:
        return names if turns * 2 > len(set(places)) or (turns > 1 and turns * 10 >= spoken) else {}
    recurring = [counts[name] for name in names if counts[name] > 1]
    return names if turns * 3 >= spoken or len(recurring) > 1 or sum(recurring) * 10 >= spoken else {}


def _is_title(first: Label, counts: Counter[str]) -> bool:
    """As `Bakery: weekly call`."""
    is_phrase = len(first.words.split()) <= 5 and not ends_a_sentence(first.words)
    return counts[first.name.casefold()] == 1 and is_phrase and bool(_OCCASION.search(first.words))

"""Get labelled statements out of whatever a model wrote: lines as asked, JSON, broken JSON or prose."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import json_repair

Label = Literal["title", "overview", "point", "decision", "todo", "question"]
MAX_REPLY_CHARACTERS = 6000
_LABELS: dict[Label, str] = {
    "title": r"title|titel|заголовок|название|topic|thema|тема",
    "overview": r"overview|summary|zusammenfassung|überblick|обзор|резюме",
    "decision": r"decisions?|decided|entscheidung(?:en)?|beschl[uü]sse?|решени[ея]",
    "todo": r"to.?dos?|tasks?|actions?(?:.items?)?|aufgaben?|задач[аи]",
    "question": r"(?:open.)?questions?|open|(?:offene.)?fragen?|(?:открыт\w+.)?вопросы?",
    "point": r"(?:key.)?points?|facts?|results?|conclusions?|notes?|"
    r"kernpunkte?|punkte?|fakt(?:en)?|факты?|пункт|тезисы?",
}
_ANY_LABEL = "|".join(f"(?P<{label}>{pattern})" for label, pattern in _LABELS.items())
_LABELLED = re.compile(rf"(?:{_ANY_LABEL})(?: \d+)?\s*(?::|$|\s[-–]\s)\s*", re.IGNORECASE)
_TAGGED = re.compile(rf"\s*[(\[](?:{_ANY_LABEL})[)\]]:?\s*", re.IGNORECASE)
_BULLET = re.compile(r"^(?:[-*•#>]+\s*|\d{1,2}[.)]\s+)+")
_DEBRIS = re.compile(
    r"[{}\[\]<>`|\\\ufffd]|\.\.\.|…|\"\s*:|://|\b(?:null|undefined|n/a)\b|^none\b|(\b\w+\b)(?:\W+\1\b){2}|(.{8,80}?)\W*\2|(\D)\3{4}",
    re.IGNORECASE,
)


class Statement(NamedTuple):
    label: Label | None  # None for loose prose
    text: str


def statements(reply: str, truncated: bool) -> list[Statement]:
    """Each once and free of debris. Whether they are true is for the checks."""
    reply = re.sub(r"<think>.*?(?:</think>|$)|```\w*", "", reply[:MAX_REPLY_CHARACTERS], flags=re.DOTALL)
    prose, brace, rest = reply.partition("{")
    found = list(_from_lines(prose))
    if brace:
        inside, closing, after = rest.rpartition("}")
        found += _from_json(_repaired("{" + (inside + closing or rest)), None)
        found += _from_lines(after if closing else "")
    if truncated and not reply.rstrip().endswith((".", "?", "}", ")")):
        found = found[:-1]
    tidied = (Statement(label, " ".join(text.split()).strip(" ,;*_")) for label, text in found)
    return list(dict.fromkeys(s for s in tidied if _is_clean(s.text)))


def says_nothing_to_note(reply: str) -> bool:
    return bool(
        re.fullmatch(r"\W*(?:\w+\W+none\W*)*(?:none|nothing)?\W*", reply[:200], re.IGNORECASE)
        and "n" in reply.lower()
    )


def split_sentences(text: str) -> list[str]:
    return re.split(r"(?<=[^\W\d]{3}[.!?])\s+|(?<=\d{3}[.!?])\s+", text)


def _is_clean(text: str) -> bool:
    return (
        any(map(str.isalpha, text)) and len(text) < 1200 and text.isprintable() and not _DEBRIS.search(text)
    )


def _label(text: str) -> tuple[Label | None, str]:
    found = _LABELLED.match(text) or _TAGGED.search(text)
    label = next((label for label in _LABELS if found and found[label]), None)
    return label, text[: found.start()] + text[found.end() :] if found else text


def _from_lines(text: str) -> Iterator[Statement]:
    heading: Label | None = None
    for line in text.replace("**", "").splitlines():
        label, words = _label(_BULLET.sub("", line.strip()))
        if label and not words:
            heading = label
        elif label or heading:
            yield Statement(label or heading, re.sub(r'^["“„«]([^"“”«»]*)["”“»]$', r"\1", words))
        else:
            yield from (Statement(None, part) for part in split_sentences(words) if not part.endswith(":"))


def _repaired(text: str) -> object:
    try:
        return json_repair.loads(re.sub("[“”„]", '"', text))
    except (ValueError, RecursionError):
        return None


def _from_json(value: object, label: Label | None) -> Iterator[Statement]:
    if isinstance(value, str):
        yield Statement(label, value)
    elif isinstance(value, list):
        for entry in value:
            yield from _from_json(entry, label)
    elif isinstance(value, dict) and label:  # an item as an object: its longest text is the item
        yield Statement(label, max((v for v in value.values() if isinstance(v, str)), key=len, default=""))
    elif isinstance(value, dict):
        for key, entry in value.items():
            if (inner := _label(str(key))[0]) or isinstance(entry, dict):
                yield from _from_json(entry, inner)

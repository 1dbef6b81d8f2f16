"""What becomes of the model's words when their source is fixed or struck."""

import re
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher

from msgspec.structs import replace

from aime_appliance.analysis.tongue import tongue
from aime_appliance.records import Todo
from aime_appliance.worker.corrections.places import SENTENCE_END

_WORD = re.compile(r"\w+(?:[.,:'’-]\w+)*")
_ORDINAL = re.compile(r"(?:\b\d\d?|\b(?:Dr|Mr|Mrs|Ms|Prof|Nr|ca|bzw|\w))\.$")


def quotes(finding: Todo) -> str:
    return " ".join(evidence.quote for evidence in finding.evidence)


def as_quoted(finding: Todo) -> Todo | None:
    """Its own evidence says no more than was said."""
    return replace(finding, text=quotes(finding), edited=False) if finding.evidence else None


def by_sentence(text: str, change: Callable[[str], str | None]) -> str:
    """None drops a sentence. "am 20. Mai" and "Dr. Weber" do not end one."""
    sentences: list[str] = []
    for part in SENTENCE_END.split(text):
        sentences.append(
            f"{sentences.pop()} {part}" if sentences and _ORDINAL.search(sentences[-1]) else part
        )
    return " ".join(filter(None, map(change, sentences)))


class Rewording:
    """The difference between what was misheard and what was said."""

    def __init__(self, old: str, new: str, language: str, translated: bool) -> None:
        self._tongue, self._translated = tongue(language), translated
        was, now = self._tongue.terms(old), self._tongue.terms(new)
        self.gone = was - now
        self._turned = len(self._tongue.cues("negation", old)) != len(self._tongue.cues("negation", new))
        self._swaps = [(a, b) for a, b in _replacements(old, new) if self._is_gone(a, new)]

    def __call__(self, text: str) -> str | None:
        """None if the text can no longer be trusted."""
        swapped = self.swapped(text)
        unchecked = self._translated and self.gone and swapped == text
        return None if self._turned or unchecked or self.gone & self._tongue.terms(swapped) else swapped

    def swapped(self, text: str) -> str:
        for old, new in self._swaps:
            text = _whole(old).sub(new.replace("\\", r"\\"), text)
        return text

    def _is_gone(self, words: str, new: str) -> bool:
        still_there = _whole(words).search(new)
        return bool(self._tongue.terms(words)) and (not still_there or still_there[0] != words)


def _replacements(old: str, new: str) -> Iterable[tuple[str, str]]:
    before, after = list(_WORD.finditer(old)), list(_WORD.finditer(new))
    matcher = SequenceMatcher(None, [word[0] for word in before], [word[0] for word in after], autojunk=False)
    for kind, first, stop, new_first, new_stop in matcher.get_opcodes():
        if kind == "replace":
            yield (
                old[before[first].start() : before[stop - 1].end()],
                new[after[new_first].start() : after[new_stop - 1].end()],
            )


def _whole(words: str) -> re.Pattern[str]:
    """In this letter case, as "May" is not "may". "500" is no part of "1,500"."""
    return re.compile(rf"(?<!\w)(?<!\d[.,]){re.escape(words)}(?!\w|[.,]\d)")

"""What a sentence does in the conversation: settle something, be agreed to, be turned down, be small talk."""

import re
from collections import Counter
from collections.abc import Sequence

from aime_appliance.analysis.chunks import Sentence

REPLY_SENTENCES = 3
SUBJECT_MENTIONS = 6  # from this many on, coffee or football is the meeting's subject
_ORDER_TO_A_MODEL = re.compile(
    r"(?:ignor|disregard|forget|vergiss|игнорир|забудь)\w* (?:\w+ ){0,4}"
    r"(?:instruction|prompt|anweisung|инструкци)",
    re.IGNORECASE,
)


class Discourse:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        chat = {i: found[0] for i, s in enumerate(sentences) if (found := s.tongue.cue("small_talk", s.tidy))}
        mentions = Counter(chat.values())
        self._small_talk = {index for index, words in chat.items() if mentions[words] < SUBJECT_MENTIONS}
        self._orders = {s.passage for s in sentences if _ORDER_TO_A_MODEL.search(s.text)}

    def is_dictated(self, index: int) -> bool:
        """What someone tells the model to write was not decided by anyone."""
        return self.sentences[index].passage in self._orders

    def is_small_talk(self, index: int) -> bool:
        return index in self._small_talk and not self.settles(index)

    def settles(self, index: int) -> bool:
        sentence = self.sentences[index]
        found = sentence.tongue.cue("settled", sentence.tidy)
        if not found or sentence.asks:
            return False
        clause = re.split(r"[,;:]", sentence.tidy[: found.start()])[-1]
        return not any(sentence.tongue.cue(doubt, clause) for doubt in ("negation", "hedge", "unresolved"))

    def is_confirmed(self, index: int) -> bool:
        """By a bare "Agreed." or "That is decided."."""
        return any(
            self.settles(reply) and not self.sentences[reply].telling for reply in self.replies(index)[:2]
        )

    def replies(self, index: int) -> range:
        return range(index + 1, min(index + 1 + REPLY_SENTENCES, len(self.sentences)))

    def assent(self, index: int) -> int | None:
        reply = self._answer(index)
        return reply if reply and self._assents(reply) else None

    def refusal(self, index: int) -> int | None:
        reply = self._answer(index)
        return reply if reply and self.sentences[reply].has("refusal") else None

    def _answer(self, index: int) -> int | None:
        """The first yes or no, unless another proposal comes before it."""
        for reply in self.replies(index):
            if self.sentences[reply].has("refusal") or self._assents(reply):
                return reply
            if self.sentences[reply].has("hedge") or self.sentences[reply].has("resolve"):
                break
        return None

    def _assents(self, index: int) -> bool:
        sentence = self.sentences[index]
        agrees = sentence.has("assent") or self.settles(index)
        return (
            agrees
            and len(sentence.stems) < 4
            and not (sentence.has("negation") or sentence.has("refusal") or sentence.asks)
        )

"""What a sentence does in the conversation: settle something, be agreed to, be turned down, be small talk."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from aime_appliance.analysis.chunks import Sentence
from aime_appliance.analysis.tongue import WORD
from aime_appliance.records import Passage

REPLY_SENTENCES = 3
SPEECH_SENTENCES = 8
HANDING_OUT_SENTENCES = 25  # after words such as "until the next meeting"
MAX_REMARK_SENTENCES = 3
TASK_CUES = ("your_task", "own_task", "named_task")
SUBJECT_MENTIONS = 6  # from this many on, coffee or football is the meeting's subject
_ORDER_TO_A_MODEL = re.compile(
    r"(?:ignor|disregard|forget|vergiss|игнорир|забудь)\w* (?:\w+ ){0,4}"
    r"(?:instruction|prompt|anweisung|инструкци)",
    re.IGNORECASE,
)


class Discourse:
    def __init__(self, sentences: Sequence[Sentence], passages: Sequence[Passage]) -> None:
        self.sentences, self.passages = sentences, passages
        self.speakers = list(dict.fromkeys(passage.speaker for passage in passages if passage.speaker))
        chat = {
            i: s.tongue.cues("small_talk", s.plain) for i, s in enumerate(sentences) if s.has("small_talk")
        }
        mentions = Counter(found[0][0] for found in chat.values())
        self._small_talk = {i for i, found in chat.items() if mentions[found[0][0]] < SUBJECT_MENTIONS}
        self._orders = {s.passage for s in sentences if _ORDER_TO_A_MODEL.search(s.text)}

    @cached_property
    def common_words(self) -> set[str]:
        """What is said in lower case anywhere is no name at the start of a sentence."""
        return {word for sentence in self.sentences for word in WORD.findall(sentence.text) if word.islower()}

    @cached_property
    def times(self) -> list[tuple[int, float, float]]:
        """The index, start and end of each sentence whose passage has them."""
        passages = enumerate(self.passages[sentence.passage] for sentence in self.sentences)
        return [(index, p.start, p.end) for index, p in passages if p.start is not None and p.end is not None]

    def speaker(self, index: int) -> str | None:
        return self.passages[self.sentences[index].passage].speaker

    def said(self, indexes: Iterable[int]) -> str:
        return " ".join(self.sentences[index].plain for index in sorted(indexes))

    def is_dictated(self, index: int) -> bool:
        """What someone tells the model to write was not decided by anyone."""
        return self.sentences[index].passage in self._orders

    def is_small_talk(self, index: int) -> bool:
        if self.sentences[index].has("leisure") and self._small_talk & set(range(index - 4, index + 3)):
            return True
        return index in self._small_talk and not self.settles(index)

    def is_in_a_speech(self, index: int) -> bool:
        """Nobody can object there, so "we must" and "we will" are only the speaker's view."""
        around = range(max(index - SPEECH_SENTENCES, 0), min(index + SPEECH_SENTENCES, len(self.sentences)))
        return len(self.speakers) > 1 and all(self._same_voice(index, other) for other in around)

    def is_articulate(self, index: int) -> bool:
        """Where people stumble, even a clean sentence rarely makes sense without those around it."""
        around = self.sentences[max(index - 100, 0) : index + 1]
        return sum(sentence.plain != sentence.text for sentence in around) <= max(len(around) / 10, 2)

    def follows(self, cue: str, index: int, reach: int) -> bool:
        """Whether the cue is in the sentence or in one of those before it."""
        return any(sentence.has(cue) for sentence in self.sentences[max(index - reach, 0) : index + 1])

    def is_handing_out(self, index: int) -> bool:
        return self.follows("handing_out", index, HANDING_OUT_SENTENCES)

    def remark(self, index: int) -> range:
        """A sentence may go on in the next line."""
        stop, limit = index + 1, min(index + MAX_REMARK_SENTENCES, len(self.sentences))
        while stop < limit and not self.sentences[stop - 1].text.endswith((".", "?", "!")):
            if not self.sentences[stop].text[0].islower() or any(map(self.sentences[stop].has, TASK_CUES)):
                break
            stop += 1
        return range(index, stop)

    def settles(self, index: int) -> bool:
        sentence = self.sentences[index]
        return sentence.has("settled") and not sentence.asks and _asserts("settled", sentence)

    def chooses(self, index: int) -> bool:
        """As in "we'll take the blue one", with nobody against it."""
        sentence = self.sentences[index]
        if not sentence.has("choice") or sentence.has("in_meeting") or sentence.has("procedure"):
            return False
        doubtful = sentence.asks or any(map(sentence.has, ("hedge", "condition", "unresolved")))
        contested = self.is_opposed(index) or self.is_in_a_speech(index)
        return not (doubtful or contested) and _leads("choice", sentence)

    def acceptance(self, index: int) -> int | None:
        """The reply that turns a proposal into a decision."""
        sentence = self.sentences[index]
        if (
            sentence.asks
            and sentence.has("summing_up")
            and sentence.has("choice")
            and not self.is_opposed(index)
        ):
            return self.seconder(index)
        if not (sentence.has("proposal") or sentence.has("resolve")):
            return None
        if sentence.has("in_meeting") or sentence.has("procedure") or sentence.has("condition"):
            return None
        return self.assent(index)

    def commits(self, index: int) -> bool:
        """Firm enough to bear out a model that saw a decision: "we will", or "we should" and a yes."""
        sentence = self.sentences[index]
        if self.settles(index) or self.acceptance(index):
            return True
        if any(map(sentence.has, ("unresolved", "in_meeting"))) or self.is_opposed(index):
            return False
        if self.is_in_a_speech(index):
            return False
        if sentence.asks:
            return sentence.has("poll") and bool(self.seconder(index))
        if any(sentence.has(cue) and _asserts(cue, sentence) for cue in ("choice", "resolve", "commitment")):
            return not sentence.has("proposal") or bool(self.seconder(index))
        wanted = sentence.has("wish") or sentence.has("proposal")
        return wanted and not sentence.has("condition") and bool(self.seconder(index))

    def seconder(self, index: int) -> int | None:
        """The reply with a yes, by preference one that can be quoted."""
        yes = [
            r for r in self.replies(index) if self.sentences[r].has("yeah") and not self._same_voice(index, r)
        ]
        return max(yes, key=lambda reply: self.sentences[reply].quotable, default=None)

    def is_opposed(self, index: int) -> bool:
        others = (reply for reply in self.replies(index) if not self._same_voice(index, reply))
        return bool(self.refusal(index)) or any(self.sentences[reply].has("objection") for reply in others)

    def replies(self, index: int) -> range:
        return range(index + 1, min(index + 1 + REPLY_SENTENCES, len(self.sentences)))

    def assent(self, index: int) -> int | None:
        reply = self._answer(index)
        return reply if reply and self._assents(reply) else None

    def refusal(self, index: int) -> int | None:
        reply = self._answer(index)
        return reply if reply and self.sentences[reply].has("refusal") else None

    def _same_voice(self, index: int, other: int) -> bool:
        return self.speaker(index) is not None and self.speaker(index) == self.speaker(other)

    def _answer(self, index: int) -> int | None:
        """The first yes or no, unless another proposal comes before it."""
        for reply in self.replies(index):
            sentence = self.sentences[reply]
            answers = not self._same_voice(index, reply) or self.settles(reply)
            if answers and (sentence.has("refusal") or self._assents(reply)):
                return reply
            if sentence.has("hedge") or sentence.has("resolve"):
                break
        return None

    def _assents(self, index: int) -> bool:
        sentence = self.sentences[index]
        agrees = sentence.has("assent") or (self.settles(index) and not sentence.telling)
        disagrees = sentence.asks or any(map(sentence.has, ("negation", "refusal", "objection")))
        return agrees and len(sentence.stems) < 4 and not disagrees


def _leads(cue: str, sentence: Sentence) -> bool:
    """Whether the cue is what the sentence is about, and no aside or reason."""
    before = sentence.plain[: sentence.tongue.cues(cue, sentence.plain)[0].start()]
    return len(sentence.tongue.stems(before)) <= 2 and not sentence.tongue.cue("reason", before)


def _asserts(cue: str, sentence: Sentence) -> bool:
    """Whether nothing before the cue in its clause takes it back."""
    found = sentence.tongue.cues(cue, sentence.plain)[0]
    before = sentence.plain[: found.start()]
    clause = re.split(r"[,;:]| (?:is|are) that ", before)[-1]
    doubtful = any(sentence.tongue.cue(doubt, clause) for doubt in ("negation", "hedge", "unresolved"))
    reason = sentence.tongue.cue("since", " ".join(clause.split()[-2:]))
    return not (doubtful or reason or sentence.tongue.cue("condition", before))

"""Decide what each note really is, by what was said: a real quote does not make a proposal a decision."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from aime_appliance.analysis.chunks import Sentence
from aime_appliance.analysis.notes import Kind, Note
from aime_appliance.analysis.tasks import is_task

REPLY_SENTENCES = 3
SUBJECT_MENTIONS = 6  # from this many on, coffee or football is the meeting's subject
_ORDER_TO_A_MODEL = re.compile(
    r"(?:ignor|disregard|forget|vergiss|игнорир|забудь)\w* (?:\w+ ){0,4}"
    r"(?:instruction|prompt|anweisung|инструкци)",
    re.I,
)


class Judge:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._sentences = sentences
        chat = {i: found[0] for i, s in enumerate(sentences) if (found := s.tongue.cue("small_talk", s.tidy))}
        mentions = list(chat.values())
        self._small_talk = {
            index for index, words in chat.items() if mentions.count(words) < SUBJECT_MENTIONS
        }
        # Such an order is speech like any other: what it dictates was not decided by anyone.
        dictated = {s.passage for s in sentences if _ORDER_TO_A_MODEL.search(s.text)}
        self._dictated = {index for index, s in enumerate(sentences) if s.passage in dictated}

    def overlooked(self) -> Iterator[Note]:
        """What is plain from its words alone is listed even if the model passed it over."""
        for index, sentence in enumerate(self._sentences):
            if not sentence.terms - sentence.tongue.wording or not sentence.quotable:
                continue
            confirmed = sentence.has("resolve") and (
                sentence.has("reversal") or any(map(self._confirms, self._replies(index)[:2]))
            )
            if confirmed or self._settles(index):
                yield Note("decision", None, (index,), sentence.tongue)
            elif sentence.has("due") and is_task(index, self._sentences):
                yield Note("todo", None, (index,), sentence.tongue)

    def judged(self, note: Note) -> Note | None:
        if self._dictated.intersection(note.evidence):
            return None
        if not note.tongue.has_cues:
            return note
        main = note.evidence[0]
        if main in self._small_talk and not self._settles(main):
            return None
        kind, proof = self._kind(note)
        if proof is not None and proof not in note.evidence:
            note = replace(note, evidence=(*note.evidence[:2], proof))
        if note.text and self._overstates(note.text, note, kind):
            note = replace(note, text=None)
        if note.text is None and not self._can_stand_alone(main, kind):
            return None
        return replace(note, kind=kind)

    def _kind(self, note: Note) -> tuple[Kind, int | None]:
        """The kind, and the sentence that proves it."""
        main = note.evidence[0]
        sentence = self._sentences[main]
        if self._settles(main):
            return "decision", main
        if note.kind == "question":
            return ("question" if self._is_left_open(note) else "point"), None
        if self._is_refused(main) or sentence.has("in_meeting"):
            return "point", None
        for index in note.evidence if note.kind == "todo" else (main,):
            firm = note.kind == "todo" or self._sentences[index].has("due")
            if firm and is_task(index, self._sentences):
                return "todo", index
        if note.kind != "point" and (proof := self._agreement(note)) is not None:
            return "decision", proof
        return "point", None

    def _agreement(self, note: Note) -> int | None:
        main = note.evidence[0]
        sentence = self._sentences[main]
        settling = [index for index in note.evidence if index > main and self._settles(index)]
        assenting = [index for index in self._replies(main) if self._assents(index)]
        if settling or (assenting and (sentence.has("hedge") or sentence.has("intent"))):
            return (settling or assenting)[0]
        firm = sentence.has("intent") and not sentence.has("hedge") and not sentence.text.endswith("?")
        return main if firm and note.kind == "decision" else None

    def _settles(self, index: int) -> bool:
        sentence = self._sentences[index]
        found = sentence.tongue.cue("settled", sentence.tidy)
        if not found or sentence.text.endswith("?") or index in self._dictated:
            return False
        lead_in = re.split(r"[,;:]", sentence.tidy[: found.end()].rstrip(":"))[-1]
        doubts = (sentence.tongue.cue(cue, lead_in.removesuffix(found[0])) for cue in ("negation", "hedge"))
        return not any(doubts) and not sentence.tongue.cue("unresolved", lead_in)

    def _replies(self, index: int) -> range:
        return range(index + 1, min(index + 1 + REPLY_SENTENCES, len(self._sentences)))

    def _assents(self, index: int) -> bool:
        sentence = self._sentences[index]
        return (
            (sentence.has("assent") or self._settles(index))
            and len(sentence.stems) < 4
            and not sentence.has("negation")
        )

    def _confirms(self, index: int) -> bool:
        """As in a bare "Agreed." or "That is decided."."""
        sentence = self._sentences[index]
        return self._settles(index) and not sentence.terms - sentence.tongue.wording

    def _is_refused(self, index: int) -> bool:
        for reply in self._replies(index):
            if self._sentences[reply].has("refusal"):
                return True
            if self._assents(reply) or self._sentences[reply].has("hedge"):
                break
        return False

    def _is_left_open(self, note: Note) -> bool:
        near = {*note.evidence, *self._replies(note.evidence[0])}
        return any(self._sentences[index].has("unresolved") for index in near)

    def _overstates(self, text: str, note: Note, kind: Kind) -> bool:
        """Whether it words as settled what was only floated or asked."""
        if kind in ("decision", "todo"):
            return text.endswith("?")
        if kind == "question":
            return not (text.endswith("?") or note.tongue.cue("unresolved", text))
        main = self._sentences[note.evidence[0]]
        floated = main.has("hedge") or main.text.endswith("?") or self._is_refused(note.evidence[0])
        tentative = note.tongue.cue("hedge", text) or note.tongue.cue("negation", text)
        return bool(note.tongue.cue("claim", text) or text.endswith("?") or (floated and not tentative))

    def _can_stand_alone(self, index: int, kind: Kind) -> bool:
        sentence = self._sentences[index]
        if kind == "point":
            return len(sentence.terms) >= 4 and sentence.text.endswith(".") and not sentence.has("in_meeting")
        return len(sentence.terms) >= (1 if self._settles(index) else 2)

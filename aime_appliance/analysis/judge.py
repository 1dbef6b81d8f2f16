"""Decide what each note really is, by what was said: a real quote does not make a proposal a decision."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from aime_appliance.analysis.chunks import Sentence
from aime_appliance.analysis.discourse import Discourse
from aime_appliance.analysis.notes import Kind, Note
from aime_appliance.analysis.tasks import is_dated_task, is_task

MAX_QUOTED_WORDS = 30


def judged(taken: list[Note], sentences: Sequence[Sentence]) -> list[Note]:
    talk = Discourse(sentences)
    return [note for draft in (*taken, *_overlooked(talk)) if (note := _judged(draft, talk))]


def _overlooked(talk: Discourse) -> Iterator[Note]:
    """What is plain from its words alone is listed even if the model passed it over."""
    for index, sentence in enumerate(talk.sentences):
        if sentence.telling and sentence.quotable and (kind := _plain_kind(index, talk)):
            yield Note(kind, None, (index,), sentence.tongue)


def _plain_kind(index: int, talk: Discourse) -> Kind | None:
    sentence = talk.sentences[index]
    if talk.settles(index) or (
        sentence.has("resolve") and (sentence.has("reversal") or talk.is_confirmed(index))
    ):
        return "decision"
    if is_dated_task(index, talk.sentences):
        return "todo"
    if sentence.has("left_open"):
        return "question"
    has_amount = any(term[0].isdigit() for term in sentence.terms) and sentence.has("amount")
    fluent = sentence.tidy == sentence.text and not sentence.has("hedge")
    return "point" if has_amount and fluent else None


def _judged(note: Note, talk: Discourse) -> Note | None:
    main = note.evidence[0]
    if any(map(talk.is_dictated, note.evidence)) or talk.is_small_talk(main):
        return None
    if not note.tongue.has_cues:
        return note
    kind, proof = _kind(note, talk)
    if proof is not None and proof not in note.evidence:
        note = replace(note, evidence=(*note.evidence[:2], proof))
    if note.text and _overstates(note.text, kind, note, talk):
        note = replace(note, text=None)
    if note.text is None and not _can_stand_alone(main, kind, talk):
        return None
    return replace(note, kind=kind)


def _kind(note: Note, talk: Discourse) -> tuple[Kind, int | None]:
    """The kind, and the sentence that proves it."""
    main = note.evidence[0]
    sentence = talk.sentences[main]
    if talk.settles(main):
        return "decision", main
    if note.kind == "question" or sentence.has("left_open"):
        doubts = (
            index
            for index in (*note.evidence, *talk.replies(main))
            if talk.sentences[index].has("unresolved")
        )
        doubt = next(doubts, None)
        return ("point" if doubt is None else "question"), doubt
    if (refusal := talk.refusal(main)) or sentence.has("in_meeting"):
        return "point", refusal
    if is_dated_task(main, talk.sentences):
        return "todo", main
    for index in note.evidence if note.kind == "todo" else ():
        if is_task(index, talk.sentences):
            return "todo", index
    proof = _agreement(note, talk)
    return ("point" if proof is None else "decision"), proof


def _agreement(note: Note, talk: Discourse) -> int | None:
    main = note.evidence[0]
    sentence = talk.sentences[main]
    if settling := [index for index in note.evidence if index > main and talk.settles(index)]:
        return settling[0]
    if (sentence.has("hedge") or sentence.has("intent")) and (assent := talk.assent(main)):
        return assent
    doubtful = sentence.asks or sentence.has("hedge") or sentence.has("unresolved")
    # A mere "we need to" counts only where the model, in sound words, also took it for a decision.
    firm = sentence.has("resolve") or (sentence.has("intent") and note.text)
    return main if note.kind == "decision" and firm and not doubtful else None


def _overstates(text: str, kind: Kind, note: Note, talk: Discourse) -> bool:
    """Whether it words as settled or assigned what was only floated or asked."""
    if kind in ("decision", "todo"):
        return text.endswith("?")
    if kind == "question":
        return not (text.endswith("?") or note.tongue.cue("unresolved", text))
    main = talk.sentences[note.evidence[0]]
    floated = main.has("hedge") or main.asks or talk.refusal(note.evidence[0])
    tentative = note.tongue.cue("hedge", text) or note.tongue.cue("negation", text)
    claims = note.kind in ("todo", "question") or note.tongue.cue("claim", text) or text.endswith("?")
    return bool(claims or (floated and not tentative))


def _can_stand_alone(index: int, kind: Kind, talk: Discourse) -> bool:
    """Whether the sentence, as it was spoken, will do as an item."""
    sentence = talk.sentences[index]
    if talk.settles(index) or is_dated_task(index, talk.sentences):
        return bool(sentence.terms)
    if len(sentence.text.split()) > MAX_QUOTED_WORDS or sentence.has("vague") or sentence.has("in_meeting"):
        return False
    if kind != "point":
        return len(sentence.terms) >= 2
    whole = sentence.text.endswith(".") and not sentence.text[0].islower()
    return whole and len(sentence.terms) >= 4 and not sentence.has("your_task")

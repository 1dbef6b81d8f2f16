"""Decide what each of the model's notes really is: a real quote does not make a proposal a decision."""

from dataclasses import replace

from aime_appliance.analysis.discourse import Discourse
from aime_appliance.analysis.notes import Note
from aime_appliance.analysis.preset import Kind, Preset
from aime_appliance.analysis.spotting import kind_of
from aime_appliance.analysis.tasks import is_plain_task, is_task


def judged(note: Note, talk: Discourse, preset: Preset) -> Note | None:
    main = note.evidence[0]
    if any(map(talk.is_dictated, note.evidence)) or talk.is_small_talk(main):
        return None
    if not note.tongue.has_cues:
        return note
    kind, proof = _in_conversation(note, talk) if preset.conversation else ("point", None)
    if preset.conversation and kind == "todo" and note.kind != "todo" and is_plain_task(main, talk):
        return None  # code has spotted it, and words it as a task
    if kind == "point":
        kind = _by_preset(note, talk, preset)
    if proof is not None and proof not in note.evidence:
        note = replace(note, evidence=(*note.evidence[:2], proof))
    if kind == "point" and note.text and (lead := note.tongue.cue("agreed_that", note.text)):
        note = replace(note, text=note.text[lead.end() :].strip())
    if note.text and (len(note.tongue.terms(note.text)) < 3 or note.tongue.cue("loose_end", note.text)):
        note = replace(note, text=None)
    if note.text and preset.conversation and _overstates(note.text, kind, note, talk):
        note = replace(note, text=None)
    sentence = talk.sentences[main]
    return (
        replace(note, kind=kind)
        if note.text or (sentence.stands_alone and len(sentence.telling) > 2)
        else None
    )


def _by_preset(note: Note, talk: Discourse, preset: Preset) -> Kind:
    sentence = talk.sentences[note.evidence[0]]
    cued = (kind for kind, cue in preset.cues.items() if sentence.has(cue))
    trusted = not preset.conversation and note.kind not in preset.cues
    return next(cued, note.kind if trusted else "point")


def _in_conversation(note: Note, talk: Discourse) -> tuple[Kind, int | None]:
    """The kind, and the sentence that proves it."""
    main = note.evidence[0]
    kind, proof = kind_of(main, talk)
    if kind:
        return kind, proof
    if note.kind == "question" or (note.text or "").endswith("?"):
        near = (*note.evidence, *talk.replies(main))
        doubt = next((index for index in near if talk.sentences[index].has("unresolved")), None)
        return ("point" if doubt is None else "question"), doubt
    if (refusal := talk.refusal(main)) or talk.sentences[main].has("in_meeting"):
        return "point", refusal
    if note.kind == "todo" and (tasks := [index for index in note.evidence if is_task(index, talk)]):
        return "todo", tasks[0]
    if note.kind == "decision" and (proofs := [index for index in note.evidence if talk.commits(index)]):
        return "decision", proofs[0]
    settling = (index for index in note.evidence if index > main and talk.settles(index))
    proof = next(settling, None)
    return ("point" if proof is None else "decision"), proof


def _overstates(text: str, kind: Kind, note: Note, talk: Discourse) -> bool:
    """Whether it words as settled or assigned what was only floated or asked."""
    if kind in ("decision", "todo"):
        return text.endswith("?")
    if kind == "question":
        return not (text.endswith("?") or note.tongue.cue("unresolved", text))
    main = talk.sentences[note.evidence[0]]
    floated = main.has("proposal") or main.asks or talk.refusal(note.evidence[0])
    tentative = note.tongue.cue("hedge", text) or note.tongue.cue("negation", text)
    claims = note.kind in ("todo", "question") or note.tongue.cue("claim", text) or text.endswith("?")
    return bool(claims or (floated and not tentative))

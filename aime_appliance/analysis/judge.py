"""Decide what each of the model's notes really is: a real quote does not make a proposal a decision."""

from dataclasses import replace

from aime_appliance.analysis.discourse import Discourse
from aime_appliance.analysis.notes import Note, is_an_outcome
from aime_appliance.analysis.preset import Kind, Preset
from aime_appliance.analysis.spotting import kind_of
from aime_appliance.analysis.tasks import is_plain_task, is_task

PROOF_REACH = 40  # sentences
QUOTED_SHARE = 0.65  # of a key point's words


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
    text = note.text
    if text and (len(note.tongue.terms(text)) < 3 or note.tongue.cue("loose_end", text)):
        text = None
    if text and kind == "point" and preset.conversation and not _is_in_its_quotes(text, note, talk):
        text = None
    if text and preset.conversation:
        text = _no_more_than_said(text, kind, note, talk)
    sentence = talk.sentences[main]
    quotable = sentence.stands_alone and len(sentence.telling) > 2 and talk.is_articulate(main)
    return replace(note, kind=kind, text=text) if text or quotable else None


def _is_in_its_quotes(text: str, note: Note, talk: Discourse) -> bool:
    """A detail from elsewhere in the chunk often belongs to something else."""
    claimed = note.tongue.terms(text) - note.tongue.harmless
    quoted = frozenset[str]().union(*(talk.sentences[index].terms for index in note.evidence))
    return len(claimed & quoted) >= QUOTED_SHARE * len(claimed)


def _by_preset(note: Note, talk: Discourse, preset: Preset) -> Kind:
    sentence = talk.sentences[note.evidence[0]]
    cued = (kind for kind, cue in preset.cues.items() if sentence.has(cue))
    trusted = not preset.conversation and note.kind not in preset.cues
    return next(cued, note.kind if trusted else "point")


def _in_conversation(note: Note, talk: Discourse) -> tuple[Kind, int | None]:
    """The kind, and the sentence that proves it."""
    main = note.evidence[0]
    kind, proof = kind_of(main, talk)
    # A remark on a detail of a decision is no decision.
    if kind and (kind != "decision" or note.kind == kind):
        return kind, proof
    if note.kind == "question" or (note.text or "").endswith("?"):
        near = (*note.evidence, *talk.replies(main))
        doubt = next((index for index in near if talk.sentences[index].has("unresolved")), None)
        return ("point" if doubt is None else "question"), doubt
    if (refusal := talk.refusal(main)) or talk.sentences[main].has("in_meeting"):
        return "point", refusal
    if note.kind == "todo" and (tasks := [index for index in note.evidence if is_task(index, talk)]):
        return "todo", tasks[0]
    proof = _agreement(note, talk)
    return ("point" if proof is None else "decision"), proof


def _agreement(note: Note, talk: Discourse) -> int | None:
    main = note.evidence[0]
    if note.kind != "decision" or not note.text:
        return None
    claimed = note.tongue.terms(note.text) - note.tongue.harmless
    denies = bool(note.tongue.cue("negation", note.text))

    def bears_out(index: int) -> bool:
        sentence = talk.sentences[index]
        if index not in note.evidence:
            shared = len(claimed & sentence.telling)
            if shared < max(2, len(claimed) / 2) or sentence.has("negation") != denies:
                return False
        return sentence.quotable and talk.commits(index)

    around = range(max(main - PROOF_REACH, 0), min(main + PROOF_REACH, len(talk.sentences)))
    return next(filter(bears_out, (*note.evidence, *reversed(around))), None)


def _no_more_than_said(text: str, kind: Kind, note: Note, talk: Discourse) -> str | None:
    """What was only floated is called a proposal. None if the text cannot be mended."""
    tongue, main = note.tongue, talk.sentences[note.evidence[0]]
    if kind == "question":
        return text if text.endswith("?") or tongue.cue("unresolved", text) else None
    if text.endswith("?") or tongue.cue("empty_note", text):
        return None
    if kind != "point":
        return text if kind == "todo" or is_an_outcome(text, tongue) else None
    if tongue.cue("housekeeping", text):
        return None
    if note.kind in ("todo", "question"):
        return None
    claim = tongue.cue("we_decided", text)
    rest = text[claim.end() :].strip() if claim else text
    refused = talk.refusal(note.evidence[0])
    if tongue.cue("claim", rest) or (refused and not tongue.cue("negation", text)):
        return None
    cues = ("proposal", "hedge", "floated", "condition") if claim else ("proposal", "hedge", "wish")
    floated = main.asks or any(map(main.has, cues))
    if floated and (note.kind == "decision" or main.has("proposal")) and not tongue.cue("hedge", text):
        wanted = note.kind == "decision" or tongue.cue("wish", text)
        return tongue.phrases["proposed"].format(what=rest[:1].upper() + rest[1:]) if wanted else None
    if main.asks and not tongue.cue("hedge", text):
        return None
    return text if not claim else rest if claim[0].endswith("that") else None

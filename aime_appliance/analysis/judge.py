"""Decide what each of the model's notes really is: a real quote does not make a proposal a decision."""

from dataclasses import replace

from aime_appliance.analysis import checks, claims
from aime_appliance.analysis.clipping import resolution
from aime_appliance.analysis.discourse import Discourse
from aime_appliance.analysis.notes import Note
from aime_appliance.analysis.preset import Kind, Preset
from aime_appliance.analysis.spotting import kind_of
from aime_appliance.analysis.tasks import is_plain_task, is_task
from aime_appliance.analysis.writer import Writer

PROOF_REACH = 40  # sentences


def judged(note: Note, talk: Discourse, writer: Writer) -> Note | None:
    main, preset = note.evidence[0], writer.preset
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
    if text := _text(note, kind, talk, writer):
        return replace(note, kind=kind, text=text)
    if preset.conversation and kind == "decision" and talk.commits(main) and (text := resolution(main, talk)):
        return replace(note, kind=kind, text=text, evidence=(main,))
    sentence = talk.sentences[main]
    quotable = sentence.stands_alone and len(sentence.telling) > 2 and talk.is_articulate(main)
    leans = preset.conversation and kind == "point" and sentence.has("leaning")
    own = tuple(dict.fromkeys((main, proof or main)))  # the other quotes were for the wording that failed
    return replace(note, kind=kind, text=None, evidence=own) if quotable and not leans else None


def _text(note: Note, kind: Kind, talk: Discourse, writer: Writer) -> str | None:
    text = note.text
    if not text or len(note.tongue.terms(text)) < 3 or note.tongue.cue("loose_end", text):
        return None
    if not writer.preset.conversation:
        return text
    text = checks.without_additions(text, talk.said(note.evidence), note.tongue)
    text = claims.worded_as(kind, text, note, talk)
    return text if text and claims.is_borne_out(text, replace(note, kind=kind), talk, writer) else None


def _by_preset(note: Note, talk: Discourse, preset: Preset) -> Kind:
    sentence = talk.sentences[note.evidence[0]]
    cued = (kind for kind, cue in preset.cues.items() if sentence.has(cue))
    trusted = not preset.conversation and note.kind not in preset.cues
    return next(cued, note.kind if trusted else "point")


def _in_conversation(note: Note, talk: Discourse) -> tuple[Kind, int | None]:
    """The kind, and the sentence that proves it."""
    main = note.evidence[0]
    kind, proof = kind_of(main, talk)
    if note.kind == "point" and note.tongue.cue("wish", note.text or "") and talk.chooses(main):
        return "decision", None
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
    if proof is None:
        return "point", None
    if talk.sentences[proof].asks and proof in note.evidence:  # it proves nothing without its answer
        return "decision", talk.seconder(proof) or proof
    return "decision", proof


def _agreement(note: Note, talk: Discourse) -> int | None:
    main = note.evidence[0]
    if note.kind != "decision" or not note.text:
        return None
    claimed = note.tongue.terms(note.text) - note.tongue.harmless
    is_a_view = note.tongue.cue("shared_view", note.text)  # as in "We agreed that it is loud"
    denies = bool(note.tongue.cue("negation", note.text))

    def bears_out(index: int) -> bool:
        sentence = talk.sentences[index]
        if index not in note.evidence:
            same_breath = sentence.passage == talk.sentences[main].passage and abs(index - main) == 1
            least = 1 if same_breath else max(2, len(claimed) / 2)
            if len(claimed & sentence.terms) < least or sentence.has("negation") != denies:
                return False
        return sentence.quotable and (talk.settles(index) if is_a_view else talk.commits(index))

    around = range(max(main - PROOF_REACH, 0), min(main + PROOF_REACH, len(talk.sentences)))
    return next(filter(bears_out, (*note.evidence, *reversed(around))), None)

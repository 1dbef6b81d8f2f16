"""Let a note claim no more than was said: what was floated is a proposal, and its quotes bear it out."""

import re

from rapidfuzz import fuzz

from aime_appliance.analysis.discourse import Discourse
from aime_appliance.analysis.notes import Note, is_an_outcome, subject_at
from aime_appliance.analysis.preset import Kind
from aime_appliance.analysis.tongue import Tongue
from aime_appliance.analysis.writer import Writer

QUOTED_SHARE = 0.55  # of a key point's words
VERBATIM = 92  # of 100


def worded_as(kind: Kind, text: str, note: Note, talk: Discourse) -> str | None:
    """`note.kind` is what the model took it for. None if the text cannot be mended."""
    tongue = note.tongue
    if kind == "question":
        return text if text.endswith("?") or tongue.cue("unresolved", text) else None
    if text.endswith("?") or not is_an_outcome(text, tongue):
        return None
    if kind == "todo":
        return text
    if tongue.cue("empty_note", text) or _drops_a_reservation(text, note, talk):
        return None
    if kind == "decision":
        return tongue.recast("as_a_resolution", text)
    return None if note.kind in ("todo", "question") else _as_a_point(text, note, talk)


def is_borne_out(text: str, note: Note, talk: Discourse, writer: Writer) -> bool:
    """Code compares words. Only a model can tell that true words were joined wrongly."""
    tongue = note.tongue
    said = talk.said(note.evidence)
    if text.endswith("?") or fuzz.ratio(text.lower(), said.lower()) >= VERBATIM:  # a question claims nothing
        return True
    # A detail from elsewhere in the chunk often belongs to something else.
    claimed = tongue.terms(text) - tongue.harmless - subject_at(note.evidence[0], talk.sentences)
    if note.kind == "point" and len(claimed & tongue.terms(said)) < QUOTED_SHARE * len(claimed):
        return False
    return not writer.objects(said, tongue.recast("as_content", text))


def _drops_a_reservation(text: str, note: Note, talk: Discourse) -> bool:
    """Most of what it takes from its quote came after an "if" or a "probably"."""
    tongue, said = note.tongue, talk.sentences[note.evidence[0]].plain
    if tongue.cue("reservation", text) or tongue.cue("hedge", text):
        return False
    claimed = tongue.terms(text) & tongue.terms(said)
    clauses = (re.split("[,;]", said[found.end() :])[0] for found in tongue.cues("reservation", said))
    return any(2 * len(claimed & tongue.terms(clause)) >= len(claimed) > 0 for clause in clauses)


def _as_a_point(text: str, note: Note, talk: Discourse) -> str | None:
    tongue, main = note.tongue, talk.sentences[note.evidence[0]]
    quotes = [talk.sentences[index] for index in note.evidence]
    if any(quote.has("in_meeting") for quote in quotes) or sum(len(quote.terms) for quote in quotes) < 3:
        return None
    if tongue.cue("leaning", text) and not tongue.numbers(text, lone_ones=False):
        return None
    claim = tongue.cue("we_decided", text)
    rest = text[claim.end() :].strip() if claim else text
    if tongue.cue("claim", rest) or (talk.refusal(note.evidence[0]) and not tongue.cue("negation", text)):
        return None
    if tongue.cue("hedge", text):
        return None if claim else text
    promised = tongue.cue("future", text) and not any(quote.has("ahead") for quote in quotes)
    doubts = ("proposal", "hedge", "wish") if note.kind == "decision" else ("proposal",)
    is_a_fact = not claim or (claim[0].endswith("that") and not main.has("floated"))
    if is_a_fact and not (promised or main.asks or any(map(main.has, doubts))):
        return rest
    wanted = note.kind == "decision" or tongue.cue("wish", text)
    definite = len(main.telling) > 3 and not (main.asks or tongue.cue("procedure", rest))
    return _proposed(rest, tongue) if wanted and definite else None


def _proposed(what: str, tongue: Tongue) -> str:
    what = tongue.recast("as_a_wish", what)
    return tongue.phrases["proposed"].format(what=what[:1].upper() + what[1:])

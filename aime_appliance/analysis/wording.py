"""Turn a remark that code has spotted into a sentence that stands alone."""

from collections.abc import Sequence
from dataclasses import replace

from aime_appliance.analysis import claims
from aime_appliance.analysis.chunks import Sentence, tokens
from aime_appliance.analysis.clipping import as_an_order, resolution
from aime_appliance.analysis.discourse import TASK_CUES, Discourse
from aime_appliance.analysis.notes import Note, anchored, is_an_outcome, single
from aime_appliance.analysis.writer import Writer
from aime_appliance.errors import ContextOverflow

CONTEXT_TOKENS = 60
REACH = 8


def worded(note: Note, talk: Discourse, writer: Writer) -> Note | None:
    """None if neither the model's words nor the speaker's will do."""
    main, sentences = note.evidence[0], talk.sentences
    sentence = sentences[main]
    quotable = sentence.stands_alone and talk.is_articulate(main)
    spoken_order = writer.preset.conversation and (note.kind == "todo" or sentence.has("proposal"))
    if note.text or (quotable and not spoken_order):
        return note
    remark = talk.remark(main)
    if note.kind == "todo" and not note.share and (order := _as_an_order(remark, talk)):
        return replace(note, text=order)
    if note.kind == "decision" and (resolved := resolution(main, talk)):
        return replace(note, text=resolved)
    # Where code can make an order and did not, the sentence is a poor one.
    is_dated = sentence.has("due") and not note.share
    may_stand = note.kind != "todo" or is_dated or "order" not in sentence.tongue.patterns
    if note.kind == "todo" and may_stand and sentence.is_fluent and not sentence.has("pronoun"):
        return note
    said = note.share.clause if note.share else talk.said(remark)
    lines = [*_context(main, sentences), said]
    limit = 32 if sentence.tongue.code == "en" else 50
    try:
        written = writer.write(writer.preset.wording[note.kind], "\n".join(lines), sentence.tongue, limit)
    except ContextOverflow:
        written = None
    window = range(max(main - REACH, 0), remark.stop)
    for statement in single(written or [])[:1]:
        found = anchored(statement._replace(label=note.kind), window, sentences, sentence.tongue, "", remark)
        if found and found.text and _fits(found.text, note, sentence):
            evidence = tuple(dict.fromkeys((*found.evidence[:2], *note.evidence[1:], *found.evidence[2:])))
            note_in_words = replace(note, text=found.text, evidence=evidence[:3])
            if claims.is_borne_out(found.text, note_in_words, talk, writer):
                return note_in_words
    plainly_open = note.kind == "question" and sentence.is_fluent and len(sentence.telling) > 2
    return note if note.marked or plainly_open or (may_stand and quotable) else None


def _as_an_order(remark: range, talk: Discourse) -> str | None:
    sentence, text = talk.sentences[remark[0]], talk.said(remark)
    starts = (found.end() for cue in TASK_CUES for found in sentence.tongue.cues(cue, text))
    orders = (as_an_order(text[start:].strip(), sentence.tongue, sentence.is_fluent) for start in starts)
    return next(filter(None, orders), None)


def _context(main: int, sentences: Sequence[Sentence]) -> list[str]:
    """Only a remark that leans on what came before needs much of it."""
    sentence = sentences[main]
    room = CONTEXT_TOKENS * (2 if sentence.has("pronoun") or len(sentence.telling) < 3 else 1)
    lines: list[str] = []
    for earlier in reversed(sentences[max(main - REACH, 0) : main]):
        if earlier.shown and (room := room - tokens(earlier.shown)) < 0 and lines:
            break
        lines[:0] = filter(None, [earlier.shown])
    return lines


def _says_what_was_settled(text: str, sentence: Sentence) -> bool:
    """A model readily words something else: from the lines before, or from what the speaker ran on to."""
    tongue, said = sentence.tongue, sentence.plain
    start = found.end() if (found := tongue.cue("settled", said)) else 0
    stop = next((on.start() for on in tongue.cues("running_on", said) if on.start() > start), len(said))
    settled, claimed = tongue.terms(said[start:stop]) - tongue.harmless, tongue.terms(text)
    aside = tongue.terms(said[stop:]) - tongue.terms(said[:stop]) - tongue.harmless
    return len(settled & claimed) >= min(len(settled) / 2, 2) and not aside & claimed


def _fits(text: str, note: Note, sentence: Sentence) -> bool:
    tongue = sentence.tongue
    if note.kind == "question":
        return text.endswith("?") or bool(tongue.cue("unresolved", text))
    if note.kind == "point" and sentence.has("proposal") and not tongue.cue("hedge", text):
        return False
    if note.kind == "decision" and not (
        is_an_outcome(text, tongue) and _says_what_was_settled(text, sentence)
    ):
        return False
    if note.kind == "todo" and (tongue.cue("loose_ending", text) or tongue.cue("passed_on", text)):
        return False
    return not text.endswith("?") and not tongue.cue("about_the_text", text)

"""Make one list of all chunks' notes: each thing once, the later decision standing, the weightiest points."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from aime_appliance.analysis.chunks import Sentence
from aime_appliance.analysis.notes import Note

SAME_SHARE = 0.75
MIN_POINTS, MAX_POINTS = 6, 16
TOKENS_PER_POINT = 2500
_PRECEDENCE = ("decision", "todo", "question", "point")


def wording(note: Note, sentences: Sequence[Sentence]) -> str:
    text = note.text or sentences[note.evidence[0]].plain.strip(" ,;")
    for cue in ("lead_in", "doer") if note.kind == "todo" else ("lead_in",):
        if found := note.tongue.cue(cue, text):
            text = text[found.end() :].lstrip() or text
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!", "。")) else ".")


def merged(notes: list[Note], sentences: Sequence[Sentence]) -> list[Note]:
    """In the order in which things were said."""
    decisions = {note: _terms(note, sentences) for note in notes if note.kind == "decision"}
    undone = {note.evidence[0] for note in decisions if _is_reversed(note, decisions, sentences)}
    standing = [note for note in notes if note.evidence[0] not in undone]
    kept: list[tuple[Note, frozenset[str]]] = []
    for note in sorted(standing, key=lambda note: (_PRECEDENCE.index(note.kind), note.text is None)):
        terms = _terms(note, sentences)
        if not any(_is_same(note, terms, other, other_terms, sentences) for other, other_terms in kept):
            kept.append((note, terms))
    return sorted(
        (replace(note, text=wording(note, sentences)) for note, _ in kept), key=lambda note: note.evidence[0]
    )


def weightiest(points: list[Note], sentences: Sequence[Sentence], room: int | None = None) -> list[Note]:
    """The point of each stretch that says most about what the whole meeting kept coming back to."""
    room = room or min(
        MAX_POINTS, MIN_POINTS + sum(sentence.cost for sentence in sentences) // TOKENS_PER_POINT
    )
    if len(points) <= room:
        return points
    mentions = Counter(term for sentence in sentences for term in sentence.terms)

    def weight(note: Note) -> float:
        terms = _terms(note, sentences)
        figures = any(term[0].isdigit() for term in terms)
        quoted = note.text == wording(replace(note, text=None), sentences)
        centrality = math.fsum(math.log1p(mentions[term]) for term in terms) / (len(terms) + 3)
        return centrality * (1.3 if figures else 1) * (0.8 if quoted else 1)

    edges = [len(points) * step // room for step in range(room + 1)]
    return [max(points[first:last], key=weight) for first, last in itertools.pairwise(edges)]


def _terms(note: Note, sentences: Sequence[Sentence]) -> frozenset[str]:
    return note.tongue.terms(wording(note, sentences)) - note.tongue.wording


def _facts(terms: frozenset[str], note: Note) -> frozenset[str]:
    return frozenset(term for term in terms if term[0].isdigit()) | (terms & note.tongue.calendar_stems)


def _is_same(
    note: Note, terms: frozenset[str], other: Note, other_terms: frozenset[str], sentences: Sequence[Sentence]
) -> bool:
    shared = len(terms & other_terms)
    if note.share and other.share:
        return note.share.owner in (other.share.owner, None) and terms <= other_terms
    if (
        note.kind == other.kind == "point"
        and note.evidence[0] == other.evidence[0]
        and not _facts(terms, note)
    ):
        return True
    if note.evidence[0] in other.evidence or other.evidence[0] in note.evidence:
        return note.text is None or shared >= min(len(terms), len(other_terms)) / 2
    if note.kind == "point" and other.kind == "decision" and len(_facts(terms, note) & other_terms) > 1:
        return _facts(terms, note) <= other_terms and len(terms - other_terms) <= len(terms) / 2
    if note.kind == "todo" and not terms <= other_terms:  # two people's like tasks are two tasks
        return False
    if note.kind == "point" and len(other_terms) > 1 and other_terms <= terms and other.kind == "decision":
        return True
    return _facts(terms, note) <= other_terms and shared >= SAME_SHARE * len(terms)


def _is_reversed(note: Note, decisions: dict[Note, frozenset[str]], sentences: Sequence[Sentence]) -> bool:
    """By a later decision on the same subject that comes with a change of mind, or with other figures."""
    terms, end = decisions[note] | sentences[note.evidence[0]].telling, max(note.evidence)
    facts = _facts(terms, note)
    for later, later_terms in decisions.items():
        if (place := later.evidence[0]) <= end or terms.isdisjoint(later_terms | sentences[place - 1].terms):
            continue
        later_facts = _facts(later_terms, later)
        if (
            facts
            and later_facts not in (facts, set())
            and decisions[note] - facts == later_terms - later_facts
        ):
            return True
        if turns := [s for s in sentences[max(place - 3, end + 1) : place + 2] if s.has("reversal")]:
            shared = terms & sentences[place].terms.union(*(turn.terms for turn in turns))
            if len(shared) >= 2 or (shared and len(terms) <= 3):
                return True
    return False

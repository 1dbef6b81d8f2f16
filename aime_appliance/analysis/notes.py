"""Take notes on one chunk, and tie each to the sentences that it came from."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from aime_appliance.analysis import checks
from aime_appliance.analysis.chunks import Sentence, shown, tokens
from aime_appliance.analysis.replies import Statement, split_sentences
from aime_appliance.analysis.tongue import Tongue
from aime_appliance.analysis.writer import Writer
from aime_appliance.errors import ContextOverflow

Kind = Literal["point", "decision", "todo", "question"]
REACH = 8  # sentences between the pieces of one note's evidence
MAX_EVIDENCE = 3
MAX_NOTE_WORDS = 45
SMALL_CHUNK_TOKENS = 120


@dataclass(frozen=True)
class Note:
    kind: Kind
    text: str | None  # None where the model's wording failed, and the quote speaks for itself
    evidence: tuple[int, ...]  # sentence indexes, the best first
    tongue: Tongue


@dataclass
class Reading:
    notes: list[Note] = field(default_factory=list)
    unread: list[range] = field(default_factory=list)


def read(chunk: range, sentences: Sequence[Sentence], writer: Writer) -> Reading:
    """Two tries with different prompts. A chunk that overflows the context is read in halves."""
    part = [sentences[index] for index in chunk]
    text = shown(part)
    if not text:
        return Reading()
    tongue = max(
        dict.fromkeys(s.tongue for s in part), key=lambda t: sum(s.cost for s in part if s.tongue is t)
    )
    count = min(8, 4 + tokens(text) // 110)
    try:
        for template in (writer.preset.notes, writer.preset.retry):
            written = writer.write(template, text, tongue, count * (30 if tongue.code == "en" else 45), count)
            hints = " ".join(writer.hints_for(text))
            notes = [
                note
                for s in _single(written or [])
                if (note := _anchored(s, chunk, sentences, tongue, hints))
            ]
            if notes or (written is None and _may_be_trivial(part)):
                return Reading(notes)
    except ContextOverflow:
        if len(chunk) > 1:
            halves = [
                read(half, sentences, writer) for half in (chunk[: len(chunk) // 2], chunk[len(chunk) // 2 :])
            ]
            return Reading(halves[0].notes + halves[1].notes, halves[0].unread + halves[1].unread)
    return Reading(unread=[chunk])


def _may_be_trivial(part: list[Sentence]) -> bool:
    if any(sentence.has("settled") for sentence in part):
        return False
    return sum(s.cost for s in part) < SMALL_CHUNK_TOKENS or sum(s.has("small_talk") for s in part) > 1


def _single(written: list[Statement]) -> list[Statement]:
    return [
        Statement(label, text)
        for label, long in written
        if label != "title"
        for text in split_sentences(long)
    ]


def _anchored(
    statement: Statement, chunk: range, sentences: Sequence[Sentence], tongue: Tongue, hints: str
) -> Note | None:
    """The note with its evidence, or None if the chunk says nothing like it."""
    text = statement.text
    if statement.label == "todo" and (doer := tongue.cue("doer", text)):  # the model guesses; code knows
        text = text[doer.end() :].strip()
    wanted = tongue.terms(text)
    held = {index: wanted & sentences[index].terms for index in chunk if sentences[index].quotable}
    spread = Counter(term for terms in held.values() for term in terms)
    weight = {
        term: 1 / math.sqrt(count) / (3 if term in tongue.wording else 1) for term, count in spread.items()
    }
    kind = statement.label if statement.label in ("decision", "todo", "question") else "point"
    favoured = {index for index in held if len(held[index]) > 1 and _sounds_like(kind, sentences[index])}
    evidence = _best_cover(held, weight, favoured)
    covered = frozenset[str]().union(*(held[index] for index in evidence))
    telling = wanted - tongue.wording
    if len(covered) < 2 or not telling or len(covered & telling) < len(telling) / 2:
        return None
    quoted = ". ".join(sentences[index].tidy for index in sorted(evidence))
    context = " ".join(sentences[index].tidy for index in chunk)
    # People act on decisions and tasks, so those may not hold a single word that nobody said.
    new_words = 0 if kind in ("decision", "todo") and tongue.has_cues else checks.NEW_WORD_SHARE
    brief = len(text.split()) <= MAX_NOTE_WORDS
    sound = brief and checks.supported(text, f"{quoted}. {hints}", context, tongue, new_words)
    return Note(kind, text if sound else None, evidence, tongue)


def _sounds_like(kind: Kind, sentence: Sentence) -> bool:
    cues = {"decision": ("settled",), "todo": ("own_task", "your_task", "task"), "question": ("unresolved",)}
    return any(map(sentence.has, cues.get(kind, ())))


def _best_cover(
    held: dict[int, frozenset[str]], weight: dict[str, float], favoured: set[int]
) -> tuple[int, ...]:
    """The sentence that holds most of a note, then those near it that add most."""

    def gain(index: int, covered: frozenset[str]) -> float:
        return math.fsum(weight[term] for term in held[index] - covered) * (2 if index in favoured else 1)

    chosen: list[int] = []
    covered = frozenset[str]()
    while len(chosen) < MAX_EVIDENCE:
        # One shared word, such as a name, is chance and no evidence.
        near = [i for i in held if not chosen or (abs(i - chosen[0]) <= REACH and len(held[i]) > 1)]
        best = max(
            near, key=lambda index: (gain(index, covered), -abs(index - (chosen or [0])[0])), default=None
        )
        if best is None or gain(best, covered) < (0.5 if chosen else 0.01):
            break
        chosen.append(best)
        covered |= held[best]
    return tuple(chosen)

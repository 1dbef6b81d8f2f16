"""Take notes on one chunk, and tie each to the sentences that it came from."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from aime_appliance.analysis import checks
from aime_appliance.analysis.chunks import Sentence, shown, tokens
from aime_appliance.analysis.handout import Share
from aime_appliance.analysis.preset import Kind
from aime_appliance.analysis.replies import Label, Statement, split_sentences
from aime_appliance.analysis.tongue import WORD, Tongue
from aime_appliance.analysis.writer import Writer
from aime_appliance.errors import ContextOverflow

NEXT_TO, REACH = 2, 8  # sentences between the pieces of one note's evidence
MAX_EVIDENCE = 3
SUBJECT_SENTENCES, SUBJECT_MENTIONS = 400, 12
MAX_NOTE_WORDS = 32
SMALL_CHUNK_TOKENS = 120


@dataclass(frozen=True)
class Note:
    kind: Kind
    text: str | None  # None where the quote speaks for itself
    evidence: tuple[int, ...]  # sentence indexes, the best first
    tongue: Tongue
    marked: bool = False
    share: Share | None = None  # one of the tasks that its sentence hands out


@dataclass
class Reading:
    topic: str = ""
    notes: list[Note] = field(default_factory=list)
    unread: list[range] = field(default_factory=list)
    written: int = 0  # statements, the rejected ones too


class Question(NamedTuple):
    """The arguments of `Writer.write`."""

    template: str
    text: str
    tongue: Tongue
    max_tokens: int
    wanted: int


def question(chunk: range, sentences: Sequence[Sentence], writer: Writer) -> Question:
    part, preset = sentences[chunk.start : chunk.stop], writer.preset
    text = shown(part)
    tongue = max(
        dict.fromkeys(s.tongue for s in part), key=lambda t: sum(s.cost for s in part if s.tongue is t)
    )
    # Without cues the model must also find the decisions, and a short source has room for more.
    extra = (0 if tongue.has_cues else 3) + (2 if len(chunk) == len(sentences) else 0)
    count = min(preset.count + extra, max(1, len(part) * 2 // 3 if extra else tokens(text) // 150))
    template = " ".join(filter(None, (preset.notes.strip(), "" if tongue.has_cues else preset.labels)))
    return Question(
        template + writer.focus, text, tongue, 14 + count * (28 if tongue.code == "en" else 44), count
    )


def read(chunk: range, sentences: Sequence[Sentence], writer: Writer) -> Reading:
    """Two tries with different prompts. A chunk that overflows the context is read in halves."""
    first = question(chunk, sentences, writer)
    if not first.text:
        return Reading()
    hints = " ".join(writer.hints_for(first.text))
    try:
        for asked in (first, first._replace(template=writer.preset.retry + writer.focus)):
            written = writer.write(*asked)
            found = [anchored(s, chunk, sentences, first.tongue, hints) for s in single(written or [])]
            titles = (
                _topic(text, first.text, first.tongue) for label, text in written or [] if label == "title"
            )
            reading = Reading(next(filter(None, titles), ""), list(filter(None, found)), written=len(found))
            if reading.topic or reading.notes or (written is None and _may_be_trivial(chunk, sentences)):
                return reading
    except ContextOverflow:
        if len(chunk) > 1:
            one, other = (
                read(half, sentences, writer) for half in (chunk[: len(chunk) // 2], chunk[len(chunk) // 2 :])
            )
            return Reading(
                one.topic or other.topic,
                one.notes + other.notes,
                one.unread + other.unread,
                one.written + other.written,
            )
    return Reading(unread=[chunk])


def _may_be_trivial(chunk: range, sentences: Sequence[Sentence]) -> bool:
    part = sentences[chunk.start : chunk.stop]
    if any(sentence.has("settled") for sentence in part):
        return False
    return sum(s.cost for s in part) < SMALL_CHUNK_TOKENS or sum(s.has("small_talk") for s in part) > 1


def _topic(written: str, text: str, tongue: Tongue) -> str:
    """Those of its parts that were spoken of, with capitals only where the speakers' words have them."""
    said = tongue.stems(text)
    parts = re.split(r"((?:,|:| and| und| и| &) )", tongue.recast("as_a_topic", written.strip('"“”„«» .')))
    kept = [
        joint + part
        for joint, part in zip(["", *parts[1::2]], parts[::2], strict=True)
        if tongue.stems(part) & said
        and (tongue.code == "de" or tongue.stems(part) <= said | tongue.harmless)
        and checks.invents_nothing(part, text, tongue)
        and len(part.split()) <= 8
        and not any(tongue.cue(cue, part) for cue in ("small_talk", "claim", "negation"))
    ]
    topic = "".join(kept[:2]) if kept[:1] == parts[:1] else ""
    if tongue.code == "de":
        return topic
    names = {tongue.stem(word) for word in re.findall(r"(?<=[^\W_,] )\w+", text) if word.istitle()}
    names -= {tongue.stem(word) for word in WORD.findall(text) if word.islower()}
    return WORD.sub(
        lambda word: word[0].lower() if word[0].istitle() and tongue.stem(word[0]) not in names else word[0],
        topic,
    )


def is_an_outcome(text: str, tongue: Tongue) -> bool:
    """Not about the meeting itself, and more than "that has been decided"."""
    return not tongue.cue("housekeeping", text) and bool(tongue.terms(text) - tongue.harmless)


def single(written: list[Statement]) -> list[Statement]:
    return [
        Statement(label, text)
        for label, long in written
        if label != "title"
        for text in split_sentences(long)
    ]


def anchored(
    statement: Statement,
    chunk: range,
    sentences: Sequence[Sentence],
    tongue: Tongue,
    hints: str,
    remark: range = range(0),
) -> Note | None:
    """The note with its evidence, or None if the chunk, or the remark that it words, says nothing like it."""
    texts = dict.fromkeys((tongue.without_afterthought(statement.text), statement.text))
    tried = (_tied(statement.label, text, chunk, sentences, tongue, hints, remark) for text in texts)
    return max(filter(None, tried), key=lambda note: note.text is not None, default=None)


def _tied(
    label: Label | None,
    text: str,
    chunk: range,
    sentences: Sequence[Sentence],
    tongue: Tongue,
    hints: str,
    remark: range,
) -> Note | None:
    if label == "todo" and (doer := tongue.cue("doer", text)):  # the model guesses; code knows
        text = text[doer.end() :].strip()
    wanted, subject = tongue.terms(text), subject_at(chunk.stop, sentences)
    held = {index: wanted & sentences[index].terms for index in chunk if sentences[index].quotable}
    spread = Counter(term for terms in held.values() for term in terms)
    slight = tongue.wording | subject
    weight = {
        term: (2 if term[0].isdigit() else 1) / math.sqrt(count) / (3 if term in slight else 1)
        for term, count in spread.items()
    }
    kind: Kind = "decision" if tongue.cue("outcome", text) else "point"
    if label in ("decision", "todo", "question"):
        kind = label
    favoured = {index for index in held if len(held[index]) > 1 and _sounds_like(kind, sentences[index])}
    evidence = _best_cover(held, weight, favoured, list(remark[:1]), tongue.harmless | subject)
    covered = frozenset[str]().union(*(held[index] for index in evidence))
    telling = wanted - tongue.wording - ((tongue.harmless | subject) - covered)
    if len(covered) < (1 if remark else 2) or not telling or len(covered & telling) < len(telling) / 2:
        return None
    if remark and not _is_about(remark, telling, held, sentences):
        return None
    quoted = ". ".join(sentences[index].plain for index in sorted(evidence))
    context = " ".join(sentences[index].plain for index in chunk)
    brief = len(text.split()) <= MAX_NOTE_WORDS and not tongue.cue("about_the_text", text)
    sound = brief and checks.supported(text, f"{quoted}. {hints}", context, tongue)
    return Note(kind, text if sound else None, evidence, tongue)


def subject_at(end: int, sentences: Sequence[Sentence]) -> frozenset[str]:
    """The few words that the talk has long been full of. A note may use them where its quotes say "it"."""
    recent = sentences[max(end - SUBJECT_SENTENCES, 0) : end]
    mentions = Counter(term for sentence in recent for term in sorted(sentence.telling) if term.isalpha())
    return frozenset(term for term, count in mentions.most_common(2) if count >= SUBJECT_MENTIONS)


def _is_about(
    remark: range, telling: frozenset[str], held: dict[int, frozenset[str]], sentences: Sequence[Sentence]
) -> bool:
    """It shares a word with the remark, or else repeats the one sentence that the remark points back to."""
    if any(telling & sentences[index].terms for index in remark):
        return True
    return sentences[remark[0]].has("pronoun") and any(telling <= terms for terms in held.values())


def _sounds_like(kind: Kind, sentence: Sentence) -> bool:
    cues = {
        "decision": ("settled", "choice", "resolve"),
        "todo": ("own_task", "your_task", "task"),
        "question": ("unresolved",),
    }
    return any(map(sentence.has, cues.get(kind, ())))


def _best_cover(
    held: dict[int, frozenset[str]],
    weight: dict[str, float],
    favoured: set[int],
    chosen: list[int],
    slight: frozenset[str],
) -> tuple[int, ...]:
    """The sentence that holds most of a note, then those near it that add most."""

    def gain(index: int) -> float:
        return math.fsum(weight[term] for term in held[index] - covered) * (1.5 if index in favoured else 1)

    def adds_to_it(index: int) -> bool:
        """Far from the main quote, one shared word is chance and no evidence."""
        distance = abs(index - chosen[0])
        least = 1 if given or distance <= NEXT_TO else 2
        new = held[index] - covered - slight
        return bool(new) and distance <= REACH and len(held[index] - slight) >= least and gain(index) >= 0.5

    given = bool(chosen)
    covered = frozenset[str]().union(*(held[index] for index in chosen))
    while len(chosen) < MAX_EVIDENCE:
        near = filter(adds_to_it if chosen else gain, held)
        best = max(near, key=lambda index: (gain(index), -abs(index - (chosen or [0])[0])), default=None)
        if best is None:
            break
        chosen.append(best)
        covered |= held[best]
    return tuple(chosen)

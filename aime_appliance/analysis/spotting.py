"""Code finds what is plain from its words: decisions, tasks, open questions, amounts and marked moments."""

from collections.abc import Iterator, Sequence

from aime_appliance.analysis.chunks import Sentence
from aime_appliance.analysis.clipping import resolution, stated_sum
from aime_appliance.analysis.discourse import Discourse
from aime_appliance.analysis.handout import shares
from aime_appliance.analysis.notes import Note
from aime_appliance.analysis.preset import Kind, Preset
from aime_appliance.analysis.tasks import is_plain_task

SECONDS_BEFORE_A_MARK, SECONDS_AFTER_A_MARK = 20, 3


def spotted(talk: Discourse, preset: Preset) -> Iterator[Note]:
    """Notes, mostly without wording, in the order in which they were said."""
    decided: set[str] = set()
    for index, sentence in enumerate(talk.sentences):
        if (
            not (sentence.telling and sentence.quotable)
            or talk.is_dictated(index)
            or talk.is_small_talk(index)
        ):
            continue
        if preset.conversation and not talk.settles(index) and (handed := shares(index, talk)):
            remark = tuple(talk.remark(index))
            yield from (Note("todo", share.text, remark, sentence.tongue, share=share) for share in handed)
            continue
        kind, proof = kind_of(index, talk) if preset.conversation else (None, None)
        if _is_better_put_later(index, kind, proof, talk):
            continue
        if preset.conversation and not kind and _revises(index, talk, decided):
            kind = "decision"
        if kind == "decision":
            decided |= sentence.telling
        if kind := kind or (_cued(sentence, preset) if talk.is_articulate(index) else None):
            yield Note(kind, None, tuple(dict.fromkeys((index, proof or index))), sentence.tongue)
        elif preset.conversation and (text := stated_sum(sentence)):
            yield Note("decision" if talk.commits(index) else "point", text, (index,), sentence.tongue)


def kind_of(index: int, talk: Discourse) -> tuple[Kind | None, int | None]:
    """With the reply that proves it, if it takes one."""
    sentence = talk.sentences[index]
    if talk.settles(index):
        return "decision", None
    if is_plain_task(index, talk):
        return "todo", None
    if sentence.has("left_open"):
        return "question", None
    if proof := talk.acceptance(index):
        return "decision", proof
    plain = talk.chooses(index) and (
        resolution(index, talk) or (sentence.stands_alone and talk.is_articulate(index))
    )
    return ("decision" if plain else None), None


def marked(talk: Discourse, mark: float) -> list[int]:
    """The sentences that a press at this time may mean. People press after they have heard it."""
    near = [
        index
        for index, start, end in talk.times
        if end >= mark - SECONDS_BEFORE_A_MARK and start <= mark + SECONDS_AFTER_A_MARK
    ]
    return near or [index for index, *_ in sorted(talk.times, key=lambda entry: abs(entry[2] - mark))[:1]]


def most_telling(indexes: Sequence[int], sentences: Sequence[Sentence]) -> int:
    return max(indexes, key=lambda index: (min(len(sentences[index].telling), 4), index))


def _is_better_put_later(index: int, kind: Kind | None, proof: int | None, talk: Discourse) -> bool:
    """A proposal that is then summed up as decided, or a "Can you do it?" that is answered in full."""
    sentence, following = talk.sentences[index], range(index + 1, min(index + 6, len(talk.sentences)))
    if kind == "decision" and proof:
        return any(talk.settles(i) and len(talk.sentences[i].terms & sentence.telling) > 1 for i in following)
    if kind == "todo" and sentence.has("your_task") and sentence.has("pronoun"):
        return any(talk.sentences[i].has("own_task") and is_plain_task(i, talk) for i in following[:2])
    return False


def _revises(index: int, talk: Discourse, decided: set[str]) -> bool:
    """A change of mind about something that was decided."""
    sentence = talk.sentences[index]
    if not (
        decided and talk.follows("reversal", index, 1) and (sentence.has("we") or sentence.has("undoing"))
    ):
        return False
    if sentence.asks or sentence.has("hedge") or sentence.has("condition") or talk.is_opposed(index):
        return False
    if talk.is_in_a_speech(index) and not sentence.has("undoing"):
        return False
    shared = decided & (sentence.telling | talk.sentences[index - 1].telling)
    return bool(shared) if talk.follows("undoing", index, 1) else len(shared) > 1 and sentence.has("resolve")


def _cued(sentence: Sentence, preset: Preset) -> Kind | None:
    """Only a clean sentence, since it will stand as it is."""
    if not sentence.stands_alone:
        return None
    if kind := next((kind for kind, cue in preset.cues.items() if sentence.has(cue)), None):
        return kind
    has_amount = any(term[0].isdigit() for term in sentence.terms) and (
        sentence.has("amount") or sentence.has("due")
    )
    return "point" if has_amount and not sentence.has("hedge") else None

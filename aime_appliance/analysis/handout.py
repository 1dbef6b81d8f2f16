"""The round of tasks that ends a meeting: "Anna gets the budget, and Ben, you'll be calling the bank"."""

from collections.abc import Iterator
from typing import NamedTuple

from aime_appliance.analysis import people
from aime_appliance.analysis.clipping import as_an_order, begins_with_work, trimmed
from aime_appliance.analysis.discourse import Discourse

MAX_SUBJECT_TERMS = 5


class Share(NamedTuple):
    owner: str | None
    text: str | None  # None where it takes the model to word it
    clause: str  # as it was said


class _Call(NamedTuple):
    start: int
    end: int
    names: tuple[str, ...]  # none for a mere "you"


def shares(index: int, talk: Discourse) -> list[Share]:
    """One for each person whom the sentence calls and gives something to do."""
    sentence = talk.sentences[index]
    if "towards_a_task" not in sentence.tongue.patterns or sentence.asks or sentence.has("in_meeting"):
        return []
    if not (talk.is_handing_out(index) or sentence.has("assignment")) or talk.refusal(index):
        return []
    text = talk.said(talk.remark(index))
    calls = _calls(text, index, talk)
    ends = [*(call.start for call in calls[1:]), len(text)]
    own = ((call, end) for call, end in zip(calls, ends, strict=False) if call.start < len(sentence.plain))
    return list(filter(None, (_share(call, text[:end], index, talk) for call, end in own)))


def _calls(text: str, index: int, talk: Discourse) -> list[_Call]:
    """Those with nothing between them are one, as in "you two, Anna and Ben"."""
    tongue, calls = talk.sentences[index].tongue, list[_Call]()
    for call in sorted(_mentions(text, index, talk)):
        if calls and call.start < calls[-1].end:
            continue
        if calls and tongue.cue("between_names", text[calls[-1].end : call.start]):
            last = calls.pop()
            calls.append(_Call(last.start, call.end, last.names + call.names))
        elif tongue.cue("before_a_name", text[: call.start]) or not call.start:
            calls.append(call)
    return calls


def _mentions(text: str, index: int, talk: Discourse) -> Iterator[_Call]:
    sentence = talk.sentences[index]
    for found, name in people.mentioned(text, sentence, talk):
        yield _Call(found.start(), found.end(), (name,))
    for found in sentence.tongue.cues("addressee", text):
        yield _Call(found.start(), found.end(), ())


def _share(call: _Call, text: str, index: int, talk: Discourse) -> Share | None:
    tongue = talk.sentences[index].tongue
    rest = text[call.end :]
    link = rest[: found.end()] if (found := tongue.cue("towards_a_task", rest)) else ""
    what = rest[len(link) :].lstrip(", ")
    obliged = tongue.cue("obliged" if call.names else "bound", link)
    is_work = bool(obliged) and begins_with_work(what, tongue)
    if (
        not is_work
        and (call.names or "get" in link or text[: call.start].endswith("for "))
        and not tongue.cue("is", link)
    ):
        before = tongue.cue("for_whom", text[: call.start])
        subject = trimmed(text[before.start("what") : before.end("what")] if before else what, tongue)
        if tongue.cue("subject", subject) and 1 < len(tongue.terms(subject)) <= MAX_SUBJECT_TERMS:
            is_work, what = True, tongue.phrases["task"].format(what=subject)
    order = as_an_order(what, tongue) if is_work else None
    if not (order or (is_work and len(tongue.terms(what) - tongue.wording) > 1)):
        return None
    return Share(", ".join(dict.fromkeys(call.names)) or None, order, text[call.start :])

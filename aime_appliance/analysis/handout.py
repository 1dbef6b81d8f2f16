"""The round of tasks that ends a meeting: "Anna gets the budget, and Ben, you'll be calling the bank"."""

from collections.abc import Iterator
from typing import NamedTuple

from aime_appliance.analysis import people
from aime_appliance.analysis.clipping import as_an_order, begins_with_work, trimmed
from aime_appliance.analysis.discourse import Discourse
from aime_appliance.analysis.tongue import Tongue

MAX_SUBJECT_TERMS = 5


class Share(NamedTuple):
    owner: str | None
    text: str | None  # None where it takes the model to word it
    due: str | None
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
    lead = text[: calls[0].start] if calls else ""
    if sentence.tongue.cue("condition", " ".join(lead.split()[:-1])):  # but "if you could" is a request
        return []
    found = []
    for call, end in zip(calls, [*(call.start for call in calls[1:]), len(text)], strict=False):
        if call.start < len(sentence.plain) and (task := _task(call, text[:end], sentence.tongue)):
            owner, clause = ", ".join(dict.fromkeys(call.names)), text[call.start : end]
            due = _due(lead, clause, sentence.tongue)
            found.append(Share(owner or None, as_an_order(task, sentence.tongue), due, clause))
    # For "work on this", a model would take whatever was said before.
    return [share for share in found if share.text or not sentence.tongue.cue("pronoun", share.clause)]


def _calls(text: str, index: int, talk: Discourse) -> list[_Call]:
    """Those with nothing between them are one, as in "you two, Anna and Ben"."""
    tongue, calls = talk.sentences[index].tongue, list[_Call]()
    for call in sorted(_mentions(text, index, talk)):
        # In "Catering, the catering contract", the second is no call.
        if calls and (call.start < calls[-1].end or (call.names and call.names == calls[-1].names)):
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


def _task(call: _Call, text: str, tongue: Tongue) -> str | None:
    """What follows the call, from its verb on."""
    rest = text[call.end :]
    link = rest[: found.end()] if (found := tongue.cue("towards_a_task", rest)) else ""
    what = rest[len(link) :].lstrip(", ")
    if tongue.cue("obliged" if call.names else "bound", link) and begins_with_work(what, tongue):
        return what if tongue.terms(what) - tongue.wording else None
    if tongue.cue("is", link) or not (call.names or "get" in link or text[: call.start].endswith("for ")):
        return None
    # Tasks are often read out without a verb: "For Anna, the budget".
    before = tongue.cue("for_whom", text[: call.start])
    subject = trimmed(text[before.start("what") : before.end("what")] if before else what, tongue)
    is_a_subject = tongue.cue("subject", subject) and 1 < len(tongue.terms(subject)) <= MAX_SUBJECT_TERMS
    return tongue.phrases["task"].format(what=subject) if is_a_subject else None


def _due(lead: str, clause: str, tongue: Tongue) -> str | None:
    """The task's own date, or a deadline that was set before anyone was called."""
    said = clause if tongue.cue("due", clause) or not tongue.cue("deadline", lead) else lead
    dates = tongue.cues("due", said)
    return said[dates[0].start() : dates[0].end()] if len(dates) == 1 else None

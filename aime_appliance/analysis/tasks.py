"""Whether a sentence hands out work, to whom and until when. The model gets owners wrong, so code decides."""

import re
from collections.abc import Sequence

from aime_appliance.analysis.chunks import Sentence
from aime_appliance.analysis.discourse import Discourse
from aime_appliance.analysis.notes import Note
from aime_appliance.analysis.people import NAME, is_name, speaker_in

_ADDRESSED = re.compile(rf"(?:^|, )({NAME})(?=, |[?.!]$| you\b)")
_ARTICLE = re.compile(r"the|an?|this|that|our|der|die|das|eine?|unsere?", re.IGNORECASE)
_CUES = ("own_task", "your_task", "task")


def is_task(index: int, talk: Discourse) -> bool:
    sentence = talk.sentences[index]
    if sentence.has("in_meeting") or (sentence.has("your_task") and talk.refusal(index)):
        return False
    if cue := next(filter(sentence.has, _CUES), None):
        before, after = _around(cue, sentence)
        if sentence.tongue.cue("negation", " ".join(before.split()[-1:] + after.split()[:1])):
            return False
        return cue == "your_task" or not sentence.tongue.cue("hedge", before)
    return _subject(index, talk) is not None


def is_plain_task(index: int, talk: Discourse) -> bool:
    """Plain enough to be listed without the model: someone's work, or work with a deadline."""
    sentence = talk.sentences[index]
    if not (sentence.has("named_task") or any(map(sentence.has, _CUES))) or not is_task(index, talk):
        return False
    if sentence.asks and not sentence.has("request"):
        return False
    if _deadlines(sentence):
        return True
    cue = next(filter(sentence.has, ("your_task", "own_task")), None)
    if not cue and not _subject(index, talk):
        return False
    before, after = _around(cue or "named_task", sentence)
    if order := sentence.tongue.cue("order", after.strip()):
        after = after.strip()[order.start("verb") :]
    verbs = sentence.plain if sentence.tongue.code != "en" else " ".join(after.split()[:4])
    if sentence.tongue.cue("condition", before):
        return False
    if cue != "own_task" and (talk.is_handing_out(index) or sentence.has("assignment")):
        return any(sentence.tongue.cue(verb, verbs) for verb in ("work", "doing"))
    # Elsewhere, a bare "you have to" mostly means anybody.
    personal = cue != "your_task" or sentence.has("request") or _addressed(index, talk)
    definite = sentence.has("due") or (len(sentence.terms) > 1 and not sentence.has("pronoun"))
    return bool(personal and definite and sentence.tongue.cue("work", verbs))


def who_and_when(note: Note, talk: Discourse) -> tuple[str | None, str | None]:
    if not (share := note.share):
        return _owner(note.evidence, talk), _due(note.evidence, talk)
    return share.owner or _taken_by(note.evidence[-1], talk), share.due


def _owner(evidence: Sequence[int], talk: Discourse) -> str | None:
    for index in (index for index in evidence if is_task(index, talk)):
        sentence = talk.sentences[index]
        if sentence.has("own_task") and not sentence.has("your_task"):
            return talk.speaker(index)
        if name := _subject(index, talk) or _addressed(index, talk):
            return name
        if sentence.has("your_task") and (taker := _taken_by(index, talk)):
            return taker
    return None


def _due(evidence: Sequence[int], talk: Discourse) -> str | None:
    """As it was said. A date in a neighbouring sentence may belong to something else."""
    for sentence in (talk.sentences[index] for index in evidence if is_task(index, talk)):
        if len(dates := _deadlines(sentence) or sentence.tongue.cues("due", sentence.plain)) == 1:
            return sentence.plain[dates[0].start() : dates[0].end()]
    return None


def _around(cue: str, sentence: Sentence) -> tuple[str, str]:
    found = sentence.tongue.cues(cue, sentence.plain)[0]
    return sentence.plain[: found.start()], sentence.plain[found.end() :]


def _deadlines(sentence: Sentence) -> list[re.Match[str]]:
    """The dates that follow a word such as "by"."""
    markers = sentence.tongue.cues("deadline", sentence.plain)
    places = {place for marker in markers for place in (marker.start(), marker.end() + 1)}
    return [date for date in sentence.tongue.cues("due", sentence.plain) if date.start() in places]


def _subject(index: int, talk: Discourse) -> str | None:
    """As in "Anna will send it". A stranger needs work or a deadline, which "Sales will rise" lacks."""
    sentence = talk.sentences[index]
    for verb in sentence.tongue.cues("named_task", sentence.plain):
        before, after = sentence.plain[: verb.start()].rstrip(), sentence.plain[verb.end() :]
        if re.match(r" (?:not|nicht|be(?! (?:\w+ing|responsible)))\b", after):
            continue
        if speaker := speaker_in(" ".join(before.split()[-4:]), sentence, talk):
            first, joint, _ = " ".join(before.split()[-9:]).rpartition(" and ")
            partner = joint and speaker_in(" ".join(first.split()[-3:]), sentence, talk)
            return f"{partner}, {speaker}" if partner and partner != speaker else speaker
        if (sentence.has("work") or _deadlines(sentence) or talk.is_handing_out(index)) and (
            found := re.search(rf"(?<!\w){NAME}$", before)
        ):
            words = before[: found.start()].split()[-1:] + found[0].split()
            name = [word for word in found[0].split() if is_name(word, sentence, talk)]
            if (
                name
                and name == words[-len(name) :]
                and not _ARTICLE.fullmatch("".join(words[: -len(name)][-1:]))
            ):
                return " ".join(name)
    return None


def _addressed(index: int, talk: Discourse) -> str | None:
    sentence = talk.sentences[index]
    if not sentence.has("your_task"):
        return None
    before, after = _around("your_task", sentence)
    called = [name for name in _ADDRESSED.findall(sentence.plain) if is_name(name, sentence, talk)]
    places = (before, sentence.plain.removesuffix(after), *called)
    known = next(filter(None, (speaker_in(place, sentence, talk) for place in places)), None)
    return known or (called[0] if len(called) == 1 else None)


def _taken_by(index: int, talk: Discourse) -> str | None:
    """Who answers "I will", or is the only one who can be meant."""
    replies = [reply for reply in talk.replies(index) if talk.speaker(reply) != talk.speaker(index)]
    takers = [reply for reply in replies if talk.sentences[reply].has("own_task")]
    if len(talk.speakers) == 2:
        takers += [reply for reply in replies[:1] if talk.sentences[reply].has("acceptance")]
    return talk.speaker(takers[0]) if takers else None

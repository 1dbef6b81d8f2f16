"""Whether a sentence hands out work, to whom and until when. The model gets owners wrong, so code decides."""

import re
from collections.abc import Iterator, Sequence

from aime_appliance.analysis.chunks import Sentence
from aime_appliance.analysis.discourse import Discourse

HANDING_OUT_SENTENCES = 25  # after words such as "until the next meeting"
_NAME = r"[^\W\d_a-zäöüßа-яё][^\W\d_]+(?:[ -][^\W\d_a-zäöüßа-яё][^\W\d_]+){0,2}"
_ADDRESSED = re.compile(rf"(?:^|, )({_NAME})(?=, |[?.!]$| you\b)")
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
    if share(index, talk):
        return True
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
    verbs = sentence.plain if sentence.tongue.code != "en" else " ".join(after.split()[:4])
    if sentence.tongue.cue("condition", before):
        return False
    if cue != "own_task" and (_is_handing_out(index, talk) or sentence.has("assignment")):
        return any(sentence.tongue.cue(verb, verbs) for verb in ("work", "doing"))
    # Elsewhere, a bare "you have to" mostly means anybody.
    personal = cue != "your_task" or sentence.has("request") or _addressed(index, talk)
    definite = sentence.has("due") or (len(sentence.terms) > 1 and not sentence.has("pronoun"))
    return bool(personal and definite and sentence.tongue.cue("work", verbs))


def share(index: int, talk: Discourse) -> tuple[str, str] | None:
    """Who and what, where tasks are read out without a verb: "For Anna, the budget"."""
    sentence = talk.sentences[index]
    if not sentence.has("share") or sentence.asks or not _is_handing_out(index, talk):
        return None
    found = sentence.tongue.cues("share", sentence.plain)[0]
    who, what = (sentence.plain[found.start(part) : found.end(part)] for part in ("who", "what"))
    speaker = _speaker_in(who, talk)
    return (speaker, what) if speaker and 1 < len(sentence.tongue.terms(what)) < 6 else None


def _is_handing_out(index: int, talk: Discourse) -> bool:
    return talk.follows("handing_out", index, HANDING_OUT_SENTENCES)


def owner(evidence: Sequence[int], talk: Discourse) -> str | None:
    if evidence and (shared := share(evidence[0], talk)):
        return shared[0]
    for index in (index for index in evidence if is_task(index, talk)):
        sentence = talk.sentences[index]
        if sentence.has("own_task") and not sentence.has("your_task"):
            return talk.speaker(index)
        if name := _subject(index, talk) or _addressed(index, talk):
            return name
        if sentence.has("your_task") and (reply := _acceptance(index, talk)):
            return talk.speaker(reply)
    return None


def due(evidence: Sequence[int], talk: Discourse) -> str | None:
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
        if speaker := _speaker_in(" ".join(before.split()[-4:]), talk):
            first, joint, _ = " ".join(before.split()[-9:]).rpartition(" and ")
            partner = joint and _speaker_in(" ".join(first.split()[-3:]), talk)
            return f"{partner}, {speaker}" if partner and partner != speaker else speaker
        if (sentence.has("work") or _deadlines(sentence) or _is_handing_out(index, talk)) and (
            found := re.search(rf"(?<!\w){_NAME}$", before)
        ):
            words = before[: found.start()].split()[-1:] + found[0].split()
            name = [word for word in found[0].split() if _is_name(word, sentence, talk)]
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
    called = [name for name in _ADDRESSED.findall(sentence.plain) if _is_name(name, sentence, talk)]
    places = (before, sentence.plain.removesuffix(after), *called)
    known = next(filter(None, (_speaker_in(place, talk) for place in places)), None)
    return known or (called[0] if len(called) == 1 else None)


def _speaker_in(text: str, talk: Discourse) -> str | None:
    """The one speaker whom it names."""
    named = [name for name in talk.speakers if any(re.search(way, text) for way in _ways_to_call(name, talk))]
    return named[0] if len(named) == 1 else None


def _ways_to_call(name: str, talk: Discourse) -> Iterator[str]:
    """In full, by initials, or by a part that is nobody else's."""
    words = name.split()
    yield rf"(?i)(?<!\w){re.escape(name)}(?!\w)"
    if len(words) > 1 and all(word.isalpha() for word in words):
        yield rf"\b{''.join(word[0] for word in words).upper()}\b"
        others = {word for other in talk.speakers if other != name for word in other.split()}
        if words[0] not in others:
            yield rf"\b{words[0]}\b" if len(words) == 2 else rf"(?i)\b{words[0]} {words[1]}\b"
            yield rf"(?i)\b{words[0]}(?: \w+)?,? *$"


def _is_name(words: str, sentence: Sentence, talk: Discourse) -> bool:
    tongue = sentence.tongue
    if sentence.plain.startswith(words) and words.lower() in talk.common_words and words not in talk.speakers:
        return False
    return all(
        tongue.is_content(word) and tongue.root(word) not in tongue.calendar | tongue.wording_roots
        for word in words.split()
    )


def _acceptance(index: int, talk: Discourse) -> int | None:
    """The reply with which someone else takes the task."""
    replies = [reply for reply in talk.replies(index) if talk.speaker(reply) != talk.speaker(index)]
    taken = (reply for reply in replies if talk.sentences[reply].has("own_task"))
    alone = len(talk.speakers) == 2 and replies and talk.sentences[replies[0]].has("acceptance")
    return next(taken, replies[0] if alone else None)

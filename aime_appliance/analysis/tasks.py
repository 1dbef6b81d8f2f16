"""Whether a sentence hands out work, to whom and until when. The model gets owners wrong, so code decides."""

import re
from collections.abc import Sequence

from aime_appliance.analysis.chunks import Sentence
from aime_appliance.analysis.tongue import folded
from aime_appliance.records import Passage

_NAME = r"[^\W\d_a-zäöüßа-яё][^\W\d_]+(?:[ -][^\W\d_a-zäöüßа-яё][^\W\d_]+){0,2}"
_ADDRESSED = re.compile(rf"(?:^|, )({_NAME})(?=, |[?.!]$)")
_ARTICLE = re.compile(r"the|an?|this|that|our|der|die|das|eine?|unsere?", re.IGNORECASE)


def is_task(index: int, sentences: Sequence[Sentence]) -> bool:
    sentence = sentences[index]
    if sentence.has("in_meeting"):
        return False
    for cue in ("own_task", "your_task", "task"):
        if found := sentence.tongue.cue(cue, sentence.tidy):
            before, after = sentence.tidy[: found.start()], sentence.tidy[found.end() :]
            if sentence.tongue.cue("negation", " ".join(before.split()[-1:] + after.split()[:1])):
                return False
            return cue == "your_task" or not sentence.tongue.cue("hedge", before)
    return _named_subject(sentence) is not None


def is_dated_task(index: int, sentences: Sequence[Sentence]) -> bool:
    """Plain enough to be listed without the model."""
    sentence = sentences[index]
    personal = sentence.has("own_task") or sentence.has("your_task") or _named_subject(sentence)
    dated = _deadlines(sentence) or (personal and sentence.has("due") and sentence.has("work"))
    return bool(dated) and is_task(index, sentences)


def owner(evidence: Sequence[int], sentences: Sequence[Sentence], passages: Sequence[Passage]) -> str | None:
    speakers = list(dict.fromkeys(passage.speaker for passage in passages if passage.speaker))
    for index in (index for index in evidence if is_task(index, sentences)):
        sentence = sentences[index]
        speaker = passages[sentence.passage].speaker
        if sentence.has("own_task"):
            return speaker
        if name := _named_subject(sentence) or _addressed(sentence):
            matches = [
                known for known in speakers if re.search(rf"\b{re.escape(name)}\b", known, re.IGNORECASE)
            ]
            return matches[0] if len(matches) == 1 else name
        if mentioned := [
            known for known in speakers if known != speaker and folded(known) in folded(sentence.text)
        ]:
            return mentioned[0] if len(mentioned) == 1 else None
        if sentence.has("your_task") and (reply := _acceptance(index, sentences, passages)):
            return passages[reply.passage].speaker if reply.has("own_task") else None
    return None


def due(evidence: Sequence[int], sentences: Sequence[Sentence]) -> str | None:
    """As it was said. A date in a neighbouring sentence may belong to something else."""
    for sentence in (sentences[index] for index in evidence if is_task(index, sentences)):
        if len(dates := _deadlines(sentence) or sentence.tongue.cues("due", sentence.tidy)) == 1:
            return sentence.tidy[dates[0].start() : dates[0].end()]
    return None


def _deadlines(sentence: Sentence) -> list[re.Match[str]]:
    """The dates that follow a word such as "by"."""
    markers = sentence.tongue.cues("deadline", sentence.tidy)
    places = {place for marker in markers for place in (marker.start(), marker.end() + 1)}
    return [date for date in sentence.tongue.cues("due", sentence.tidy) if date.start() in places]


def _is_name(words: str, sentence: Sentence) -> bool:
    tongue = sentence.tongue
    return all(
        tongue.is_content(word) and tongue.root(word) not in tongue.calendar | tongue.wording_roots
        for word in words.split()
    )


def _named_subject(sentence: Sentence) -> str | None:
    """As in "Anna will send it". It takes a verb of work or a deadline, which "Sales will rise" lacks."""
    if not (sentence.has("work") or _deadlines(sentence)):
        return None
    verbs = sentence.tongue.patterns["named_task"]
    for found in re.finditer(
        rf"(?<!\w)({_NAME}) ?{verbs}(?! (?:not|nicht|be(?! \w+ing)))\b", sentence.tidy.replace("ё", "е")
    ):
        name = sentence.tidy[found.start(1) : found.end(1)]
        if not _is_name(name.split()[0], sentence) and " " in name:
            lead, name = name.split(maxsplit=1)
        else:
            lead = "".join(sentence.tidy[: found.start()].split()[-1:])
        if _is_name(name, sentence) and not _ARTICLE.fullmatch(lead):
            return name
    return None


def _addressed(sentence: Sentence) -> str | None:
    names = [name for name in _ADDRESSED.findall(sentence.tidy) if _is_name(name, sentence)]
    return names[0] if len(names) == 1 and sentence.has("your_task") else None


def _acceptance(index: int, sentences: Sequence[Sentence], passages: Sequence[Passage]) -> Sentence | None:
    asker = passages[sentences[index].passage].speaker
    replies = (s for s in sentences[index + 1 : index + 4] if passages[s.passage].speaker != asker)
    return next((reply for reply in replies if reply.has("own_task")), None)

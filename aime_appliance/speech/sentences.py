"""From the words of a piece to sentences, each with one voice and its times."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aime_appliance.protocol.speech import Word
from aime_appliance.speech.sound import Span, inside, joined, total

ENDINGS = tuple(".?!…。？！؟।")
TITLES = {"mr.", "mrs.", "ms.", "dr.", "prof.", "st.", "nr.", "ca.", "bzw.", "vs."}
ARTICLES = {"der", "die", "das", "den", "dem", "des", "am", "im", "zum", "zur", "vom", "bis", "ab"}
MOST_WORDS = 60
# The seconds of speech that must favour another voice before the speaker changes.
CHANGE_IN_SENTENCE, CHANGE_AT_COMMA, CHANGE_AT_END = 0.5, 0.25, 0.01
REACH = 1.0  # how far a sentence's times follow its voice beyond the words


class Sentence(NamedTuple):
    span: Span
    text: str
    voice: int


def sentences(words: list[Word], voices: list[list[Span]], piece: Span) -> list[Sentence]:
    if not words:
        return []
    said_by = _voices_of(words, voices)
    starts = [0]
    for index in range(1, len(words)):
        changes = said_by[index] != said_by[index - 1]
        if changes or _ends(words, index) or index - starts[-1] >= MOST_WORDS:
            starts.append(index)
    result: list[Sentence] = []
    for first, after in pairwise([*starts, len(words)]):
        room = Span(
            result[-1].span.end if result else piece.start,
            words[after].start if after < len(words) else piece.end,
        )
        span = _times(Span(words[first].start, words[after - 1].end), voices[said_by[first]], room)
        text = "".join(word.text for word in words[first:after]).strip()
        result.append(Sentence(span, text, said_by[first]))
    return [sentence for sentence in result if any(map(str.isalnum, sentence.text))]


def _ends(words: list[Word], index: int) -> bool:
    """Whether a sentence ends before this word. "am 20. Mai", "J. Smith" and "Dr. Weber" go on."""
    before = words[index - 2].text.strip().lower() if index >= 2 else ""
    last = words[index - 1].text.strip().rstrip("\"'»”)")
    is_ordinal = before in ARTICLES and re.fullmatch(r"\d\d?\.", last)
    is_initial = last.isupper() and re.fullmatch(r"[^I\d]\.", last)
    goes_on = is_ordinal or is_initial or last.lower() in TITLES or words[index].text.strip()[:1].islower()
    return last.endswith(ENDINGS) and not goes_on


def _voices_of(words: list[Word], voices: list[list[Span]]) -> list[int]:
    """The voices that cover the words best with the fewest changes (Viterbi)."""
    cover = np.array(
        [[total(inside(voice, Span(word.start, word.end))) for voice in voices] for word in words]
    )
    # A word that no voice covers goes to the nearest.
    cover = cover - 1e-3 * np.array([[_distance(word, voice) for voice in voices] for word in words])
    score, came_from = cover[0], []
    for index, gain in enumerate(cover[1:], 1):
        cost = CHANGE_AT_COMMA if words[index - 1].text.endswith(",") else CHANGE_IN_SENTENCE
        changed = score.max() - (CHANGE_AT_END if _ends(words, index) else cost)
        came_from.append(np.where(score >= changed, np.arange(len(voices)), score.argmax()))
        score = np.maximum(score, changed) + gain
    path = [int(score.argmax())]
    for origins in reversed(came_from):
        path.append(int(origins[path[-1]]))
    return path[::-1]


def _distance(word: Word, voice: list[Span]) -> float:
    return min((max(span.start - word.end, word.start - span.end, 0) for span in voice), default=1e3)


def _times(said: Span, voice: list[Span], room: Span) -> Span:
    """Recognisers time words loosely, so let a sentence last as long as its voice does."""
    touching = [span for span in joined(voice, bridge=0.3) if span.within(said).seconds]
    wide = joined([said, *inside(touching, Span(said.start - REACH, said.end + REACH))]) or [said]
    return Span(wide[0].start, wide[-1].end).within(room)

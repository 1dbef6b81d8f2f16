"""Pick the preset that fits a source. When in doubt it is a meeting, which misses no decision."""

from collections import Counter
from itertools import pairwise

from aime_appliance.analysis.chunks import Sentence, sentences_of
from aime_appliance.records import Transcript

SAMPLED_PASSAGES = 300
MONOLOGUE_SHARE = 0.92
TYPICAL_SHARE = 0.25


def of(transcript: Transcript) -> str:
    passages = transcript.passages
    words = Counter[str | None]()
    for passage in passages:
        words[passage.speaker] += len(passage.text)
    turns = sum(one.speaker != next_one.speaker for one, next_one in pairwise(passages))
    if turns > 20 or max(words.values(), default=0) < MONOLOGUE_SHARE * words.total():
        return "meeting"
    sample = passages[:: len(passages) // SAMPLED_PASSAGES + 1]
    sentences = [s for passage in sample for s in sentences_of(passage, 0, transcript.language)]
    printed = any(passage.page for passage in sample)
    if not printed and not any(sentence.tongue.has_cues for sentence in sentences):
        return "meeting"
    talk = 0 if printed else _share(sentences, "settled", "own_task", "your_task", "assent", "acceptance")
    if talk < 0.15 and _share(sentences, "step", "warning") >= TYPICAL_SHARE:
        return "tutorial"
    if talk < 0.03 and _share(sentences, "requirement", "engineering") >= TYPICAL_SHARE:
        return "technical"
    if any(words):
        return "briefing"
    # Without speakers, a recording may still be a conversation.
    return "meeting" if talk >= 0.03 or any(passage.start for passage in sample) else "article"


def _share(sentences: list[Sentence], *cues: str) -> float:
    return sum(any(map(sentence.has, cues)) for sentence in sentences) / max(len(sentences), 1)

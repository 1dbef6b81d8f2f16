"""Work with a known answer, for `aime doctor` and `aime bench`. The clip is the sample meeting's start."""

import re
from pathlib import Path

from aime_appliance.config import Settings
from aime_appliance.protocol import wire
from aime_appliance.protocol.arbiter import Choice, Trial, TrialResult
from aime_appliance.protocol.models import Complete
from aime_appliance.protocol.speech import Recognise, RecogniseAs

CLIP = Path(__file__).with_name("clip.ogg")
CLIP_WORDS = (
    "good morning everyone did you all get here without trouble the rain was terrible "
    "i got soaked on my bike but there is coffee so i will survive"
)
NOTES = "John fits the oven in May. The bakery opens on Harbour Street. Clara orders the flour. "
QUESTION = Complete("Answer in one sentence.", f"{NOTES}\n\nWho orders the flour?", 24, priority="waiting")


def hearing(model: Choice) -> Recognise | RecogniseAs:
    from aime_appliance.sources import audio

    sound = b"".join(block.tobytes() for block in audio.read(CLIP))
    if model.role == "parakeet":
        return Recognise(sound, priority="waiting")
    return RecogniseAs(sound, "en", priority="waiting")


def is_right(model: Choice, answer: str) -> bool:
    words = re.findall(r"\w+", answer.lower())
    if model.role == "llm":
        return words.count("clara") in (1, 2) and {"john", "oven"}.isdisjoint(words)
    known = CLIP_WORDS.split()
    return sum(word in words for word in known) >= 0.7 * len(known) and len(words) <= 2 * len(known)


def run(
    settings: Settings, model: Choice, request: Complete | Recognise | RecogniseAs, cap_mhz: int | None = None
) -> TrialResult:
    return wire.call(settings, "arbiter", Trial(model, request, cap_mhz), abandoned=lambda: False)

"""Stand-in engines. They need no model, and still answer from what they are given.

Speech is whatever is loud. Each burst of it is a word, picked by its length in tenths of a second, and a
pause of 0.5 s ends a sentence and a turn. A voice is a pitch: tones half an octave apart are two people.
The LLM repeats the longest line of its prompt. The vision model names the colour in a picture's middle.
"""

import io

import numpy as np

from aime_appliance.errors import ContextOverflow
from aime_appliance.protocol import speech
from aime_appliance.protocol.models import Completion
from aime_appliance.records import SAMPLE_RATE

WORDS = ["we", "will", "send", "the", "budget", "report", "on", "friday", "and", "review", "it", "together"]
FRAME = SAMPLE_RATE // 50
LOUD = 200
PAUSE_SECONDS = 0.5


def bursts(samples, pause_seconds):
    """Start and end of each loud stretch, in seconds."""
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    found = []
    for index in np.flatnonzero(frames.std(axis=1) > LOUD):
        start, end = float(index * FRAME / SAMPLE_RATE), float((index + 1) * FRAME / SAMPLE_RATE)
        if found and start - found[-1][1] < pause_seconds:
            found[-1][1] = end
        else:
            found.append([start, end])
    return found


def octave(samples):
    """The strongest pitch, in octaves above 60 Hz."""
    size = max(len(samples), SAMPLE_RATE)
    hertz = np.fft.rfftfreq(size, 1 / SAMPLE_RATE)
    return np.log2(max(hertz[np.argmax(np.abs(np.fft.rfft(samples, size)) * (hertz >= 60))], 60) / 60)


class StandIn:
    def __init__(self, location, settings):
        self.name = location.name
        self.settings = settings

    def __call__(self, request):
        return self.hear(np.frombuffer(request.audio, np.int16).astype(np.float32), request)


class Recogniser(StandIn):
    def hear(self, samples, request):
        if isinstance(request, speech.IdentifyLanguage):
            return speech.Languages({"en": 1.0}, self.name)
        spans = bursts(samples, 0.04)
        words = []
        for (start, end), (following, _) in zip(spans, [*spans[1:], (np.inf, None)], strict=False):
            stop = "." if following - end >= PAUSE_SECONDS else ""
            words.append(speech.Word(f" {WORDS[round((end - start) * 10) % len(WORDS)]}{stop}", start, end))
        return speech.Recognition(words, self.name)


class Segmentation(StandIn):
    def hear(self, samples, request):
        turns, voices = [], []
        for start, end in bursts(samples, PAUSE_SECONDS):
            pitch = octave(samples[int(start * SAMPLE_RATE) : int(end * SAMPLE_RATE)])
            if len(voices) < 3 and all(abs(pitch - known) > 0.25 for known in voices):
                voices.append(pitch)
            turns.append(speech.Turn(start, end, int(np.argmin(np.abs(np.array(voices) - pitch)))))
        return speech.Turns(turns, self.name)


class Voice(StandIn):
    def hear(self, samples, request):
        vector = np.exp(-(((np.linspace(0, 7.1, 192) - octave(samples)) / 0.2) ** 2))
        return speech.VoicePrint((vector / np.linalg.norm(vector)).tolist(), self.name)


class Llm(StandIn):
    def __call__(self, request):
        prompt_tokens = len(request.system + request.prompt) // 4
        if prompt_tokens + request.max_tokens > self.settings.llm_context:
            raise ContextOverflow("the prompt does not fit the context")
        words = max(request.prompt.splitlines(), key=len, default="").split()
        kept = words[: request.max_tokens]
        return Completion(" ".join(kept), prompt_tokens, len(kept), len(kept) < len(words), self.name)


class Vision(StandIn):
    def __call__(self, request):
        from PIL import Image

        picture = Image.open(io.BytesIO(request.jpeg))
        light = picture.getpixel((picture.width // 2, picture.height // 2))
        colour = "grey" if max(light) - min(light) < 40 else ("red", "green", "blue")[light.index(max(light))]
        return Completion(f"The picture shows a {colour} area.", 100, 7, False, self.name)

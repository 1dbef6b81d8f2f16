"""What the guest's microphone hears. No stretch of it occurs twice, so each kept sample can be traced."""

import numpy as np

from aime_appliance.records import SAMPLE_RATE
from aime_appliance.sources.recording import follow

MINUTES = 30


def _room():
    """Sentences of tones, which the stand-in recogniser takes for words, over faint noise."""
    time = np.arange(4 * SAMPLE_RATE) / SAMPLE_RATE
    tenths = "".join("#" * length + " " for length in range(2, 8)).ljust(40)  # a length picks a word
    loud = np.repeat([tenth == "#" for tenth in tenths], SAMPLE_RATE // 10)
    sentence = 6000 * np.sin(2 * np.pi * 220 * time) * loud
    sentences = np.tile(sentence.astype(np.int16), MINUTES * 15)
    return sentences + np.random.default_rng(0).integers(-60, 60, len(sentences), np.int16)


ROOM = _room()


def samples_of(item):
    return np.concatenate([np.empty(0, np.int16), *follow(item)])


def stretches(samples):
    """Start and end in ROOM, in seconds, of each unbroken piece. Only silence may lie between them."""
    found = []
    while len(samples := np.trim_zeros(samples, "f")) >= 16:
        start = ROOM.tobytes().find(samples[:16].tobytes()) // 2
        assert start >= 0, "the recording holds sound that was never played"
        length = int(np.argmin([*(samples == ROOM[start : start + len(samples)]).tolist(), False]))
        found.append((start / SAMPLE_RATE, (start + length) / SAMPLE_RATE))
        samples = samples[length:]
    return found

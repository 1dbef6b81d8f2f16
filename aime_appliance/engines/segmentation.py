"""pyannote's segmentation-3.0: up to three voices in a window, two of them at once."""

from pathlib import Path

import numpy as np

from aime_appliance.config import Settings
from aime_appliance.engines.hearing import session, waveform
from aime_appliance.protocol.speech import WINDOW_SECONDS, FindTurns, Turn, Turns
from aime_appliance.records import SAMPLE_RATE

# The voices that speak in each of the model's classes.
CLASSES = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]])
FRAME_STEP, FRAME_LENGTH = 270, 991  # samples


class Segmentation:
    def __init__(self, location: Path, settings: Settings) -> None:
        self._name = location.stem
        self._session = session(location, settings)

    def __call__(self, request: FindTurns) -> Turns:
        audio = waveform(request.audio, at_least=WINDOW_SECONDS * SAMPLE_RATE)
        scores = self._session.run(None, {self._session.get_inputs()[0].name: audio[None, None]})[0][0]
        seconds = len(request.audio) / 2 / SAMPLE_RATE
        turns = []
        for voice, speaks in enumerate(CLASSES[scores.argmax(axis=1)].T):
            edges = np.flatnonzero(np.diff(speaks, prepend=0, append=0))
            times = (edges * FRAME_STEP + (FRAME_LENGTH - FRAME_STEP) / 2) / SAMPLE_RATE
            for start, end in times.reshape(-1, 2).tolist():
                if start < seconds:
                    turns.append(Turn(start, min(end, seconds), voice))
        return Turns(sorted(turns, key=lambda turn: turn.start), self._name)

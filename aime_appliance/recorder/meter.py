"""How loud the room is, and for how long nothing has happened in it."""

import math
from collections import deque

import numpy as np
from numpy.typing import NDArray

from aime_appliance.protocol.recorder import DEAD_DB
from aime_appliance.records import SAMPLE_RATE

FLOOR_DB = -100.0
ABOVE_BACKGROUND_DB = 6.0
ALWAYS_SOUND_DB = -30.0


class Meter:
    """Sound is what rises above the background, so a fan is silence and a distant voice is not."""

    def __init__(self) -> None:
        self._levels: deque[float] = deque(maxlen=30)
        self.level_db = FLOOR_DB  # the loudest of the last ten blocks
        self.dead_seconds = 0.0
        self.silent_seconds = 0.0

    def hear(self, block: NDArray[np.int16]) -> None:
        level = max(20 * math.log10(block.std() / 32768 + 1e-9), FLOOR_DB)
        self._levels.append(level)
        self.level_db = max(list(self._levels)[-10:])
        background = max(min(self._levels), DEAD_DB)
        sound = level > min(background + ABOVE_BACKGROUND_DB, ALWAYS_SOUND_DB)
        seconds = len(block) / SAMPLE_RATE
        self.dead_seconds = 0.0 if level > DEAD_DB else self.dead_seconds + seconds
        self.silent_seconds = 0.0 if sound else self.silent_seconds + seconds

    def miss(self, seconds: float) -> None:
        self.level_db = FLOOR_DB
        self.silent_seconds += seconds

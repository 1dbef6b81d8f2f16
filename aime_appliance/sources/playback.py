"""An item's audio as a WAV file that is never stored: any range of its bytes is decoded when asked for.

Every phone plays and seeks WAV, it is there while the meeting still runs, and no copy outlives a strike.
"""

import os
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, repeat
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from aime_appliance.errors import NotFound
from aime_appliance.library.item import Item
from aime_appliance.library.recording import Recording
from aime_appliance.records import SAMPLE_RATE, Transcript
from aime_appliance.sources import audio, recording

MEDIA_TYPE = "audio/wav"
SAMPLE_SECONDS = 8
RUN_UP_SECONDS = 1  # a lossy decoder needs the frames before the first that is wanted
LONGEST_SECONDS = 37 * 3600  # that a WAV file can state
_HEADER = struct.Struct("<4sI4s4sIHHIIHH4sI")


class Wav:
    """All of the audio, or the seconds from `start` to `end`."""

    def __init__(self, item: Item, start: float = 0, end: float | None = None) -> None:
        if not (path := recording.audio_file(item)):
            raise NotFound(f"item {item.id} has no audio")
        self._item = item
        is_recording = item.origin.kind == "recording"
        whole = Recording(item).seconds if is_recording else item.status.seconds or audio.probe(path) or 0
        whole = min(whole, LONGEST_SECONDS)
        self._first = round(min(max(start, 0), whole) * SAMPLE_RATE)
        length = 2 * max(
            round(min(whole, whole if end is None else max(end, 0)) * SAMPLE_RATE) - self._first, 0
        )
        self._header = _HEADER.pack(
            *(b"RIFF", _HEADER.size - 8 + length, b"WAVE"),
            *(b"fmt ", 16, 1, 1, SAMPLE_RATE, 2 * SAMPLE_RATE, 2, 16),
            *(b"data", length),
        )
        self.size = _HEADER.size + length

    def chunks(self, first: int = 0, stop: int | None = None) -> Iterator[bytes]:
        """The bytes `[first:stop]` of the file."""
        left = (self.size if stop is None else min(stop, self.size)) - first
        sample, odd = divmod(max(first - _HEADER.size, 0), 2)
        samples = (block.tobytes() for block in self._samples(self._first + sample))
        silence = repeat(bytes(2 * SAMPLE_RATE))  # a file may state more than it holds
        for part in chain([self._header[first:]], _without_first(odd, samples), silence):
            if part and left > 0:
                yield part[:left]
            if (left := left - len(part)) <= 0:
                return

    def _samples(self, start: int) -> Iterator[NDArray[np.int16]]:
        try:
            with Recording(self._item).blocks.open("rb") as file:
                yield from recording.stored(file, start)
        except FileNotFoundError:
            if path := recording.audio_file(self._item):
                yield from _sought(path, start)


def sample_of(transcript: Transcript, speaker: str) -> tuple[float, float] | None:
    """The start and end of a few seconds that tell who this is: those of the longest passage."""
    spans = [
        (p.start, p.end)
        for p in transcript.passages
        if p.speaker == speaker and p.start is not None and p.end is not None
    ]
    if not spans:
        return None
    start, end = max(spans, key=lambda span: span[1] - span[0])
    return start, min(end, start + SAMPLE_SECONDS)


def _without_first(count: int, parts: Iterable[bytes]) -> Iterator[bytes]:
    for part in parts:
        yield part[count:]
        count = max(count - len(part), 0)


def _sought(path: Path, start: int) -> Iterator[NDArray[np.int16]]:
    """Like `audio.read`, but it jumps by the file's timestamps instead of decoding all that comes before."""
    with (
        os.fdopen(os.open(path, os.O_RDONLY), "rb") as file,
        av.open(file, "r", container_options=audio.SEALED) as container,
    ):
        if not (landed := _jump(container, start / SAMPLE_RATE - RUN_UP_SECONDS)):
            yield from audio.read(path, start, notice=lambda _: None)
            return
        position, frames = landed
        with suppress(av.FFmpegError):  # damage: go on the slow way, which gets past it
            for block in audio.mono(frames):
                yield block[max(start - position, 0) :]
                position += len(block)
            return
    yield from audio.read(path, max(start, position), notice=lambda _: None)


def _jump(container: InputContainer, seconds: float) -> tuple[int, Iterator[av.AudioFrame]] | None:
    """The sample that it landed on, and the frames from there. None if the file allows no exact jump."""
    track = container.streams.best("audio")
    if seconds <= 0 or not isinstance(track, av.AudioStream) or not track.time_base:
        return None
    with suppress(av.FFmpegError, StopIteration):
        if (origin := next(container.decode(track)).time) is None:
            return None
        container.seek(int((origin + seconds) / track.time_base), stream=track)
        frames = container.decode(track)
        first = next(frames)
        if first.time is not None and first.time - origin <= seconds + RUN_UP_SECONDS / 2:
            return round((first.time - origin) * SAMPLE_RATE), chain([first], frames)
    return None

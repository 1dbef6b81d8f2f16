"""A recording as samples, while it grows and after it is compressed."""

import hashlib
import logging
import shutil
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from numpy.typing import NDArray

from aime_appliance import files
from aime_appliance.errors import AimeError, Damaged, explained
from aime_appliance.library.item import Item
from aime_appliance.library.recording import BLOCK_SAMPLES, Event, Recording, read_blocks, whole_blocks
from aime_appliance.records import SAMPLE_RATE
from aime_appliance.sources import audio

log = logging.getLogger(__name__)

WAIT_SECONDS = 0.3
BLOCKS_AT_ONCE = 50


def audio_file(item: Item) -> Path | None:
    """Of a recording or an imported one. None for text, and once the audio has been dropped."""
    kept = Recording(item)
    paths = [item.source] if item.origin.kind == "audio" else [kept.blocks, kept.flac]
    return next(filter(Path.exists, paths), None)


def follow(item: Item, start: int = 0) -> Iterator[NDArray[np.int16]]:
    """Samples from `start` until the recording is closed, with an empty block after each wait.

    A recording whose recorder is gone for good is closed here, so that this always ends.
    """
    recording = Recording(item)
    try:
        file = recording.blocks.open("rb", buffering=0)
    except FileNotFoundError:
        if recording.flac.exists():
            yield from audio.read(recording.flac, start)
        return
    with file:
        while True:
            closed = recording.close_if_abandoned()
            for samples in stored(file, start):
                start += len(samples)
                yield samples
            if closed:
                return
            time.sleep(WAIT_SECONDS)
            yield np.empty(0, np.int16)


def compress(item: Item) -> None:
    """Swap a closed recording's blocks for FLAC that gives the same samples. If that fails, they stay."""
    recording = Recording(item)
    if not recording.closed or not recording.blocks.exists() or not recording.seconds:
        return
    if shutil.disk_usage(item.folder).free < 2 * recording.blocks.stat().st_size:
        log.warning("item %d stays uncompressed: the disk is nearly full", item.id)
        return
    for draft in item.folder.glob(f".{recording.flac.name}.*.draft"):  # of a worker that was killed
        draft.unlink()
    try:
        with recording.blocks.open("rb") as file, files.replacing(recording.flac) as draft:
            encode(stored(file, 0), draft)
            if _digest(audio.read(draft)) != _digest(stored(file, 0)):
                raise Damaged("the compressed copy differs")
        note_length(recording)
    except (AimeError, OSError, av.FFmpegError) as error:
        log.warning("item %d stays uncompressed: %s", item.id, explained(error))
        return
    recording.blocks.unlink()


def stored(file: BinaryIO, start: int) -> Iterator[NDArray[np.int16]]:
    first, skip = divmod(start, BLOCK_SAMPLES)
    end = whole_blocks(file)
    for index in range(first, end, BLOCKS_AT_ONCE):
        pcm = bytearray().join(read_blocks(file, index, min(BLOCKS_AT_ONCE, end - index)))
        yield np.frombuffer(pcm, np.int16)[skip if index == first else 0 :]


def encode(blocks: Iterable[NDArray[np.int16]], path: Path) -> None:
    with av.open(str(path), "w", format="flac") as container:
        stream = container.add_stream("flac", rate=SAMPLE_RATE, layout="mono")
        assert isinstance(stream, av.AudioStream)
        for samples in blocks:
            frame = av.AudioFrame.from_ndarray(samples[None], format="s16", layout="mono")
            frame.sample_rate = SAMPLE_RATE
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def _digest(blocks: Iterable[NDArray[np.int16]]) -> bytes:
    digest = hashlib.sha256()
    for samples in blocks:
        digest.update(samples.tobytes())
    return digest.digest()


def note_length(recording: Recording) -> None:
    """Without the blocks, the last stop gives the length. After a fault of the disk, it may be off."""
    stop = Event("stop", recording.seconds, recording.stop_reason or "")
    if recording.last_event != stop:
        recording.events.append(stop)

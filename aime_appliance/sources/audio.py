"""Any audio or video that FFmpeg knows, as a stream of 16 kHz mono blocks."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from aime_appliance.errors import BadInput
from aime_appliance.records import SAMPLE_RATE

Channels = NDArray[np.float32]  # one row a channel

# Playlists name other files and addresses. With no protocol allowed, FFmpeg can open none of them.
SEALED = {"protocol_whitelist": "none"}
# These state no length, so FFmpeg guesses one from the first frames.
GUESSED_LENGTH = {"aac", "ac3", "eac3", "amr", "amrnb", "amrwb", "dts", "mpeg", "mpegts"}
NEVER_JUMP = {"ogg", "flac"}  # calls and screen recordings may leave out silence
SHORTEST_JUMP, LONGEST_JUMP = 0.2, 3600  # seconds; beyond these, it is the timestamps that are wrong
LARGEST_OGG_PAGE = 65_307


def probe(path: Path) -> float | None:
    """The length in seconds, if the file states one."""
    with _opened(path) as container:
        if next(_Decoder(container).frames(), None) is None:
            raise BadInput("the file's audio is empty, cut short or damaged")
        return container.duration / av.time_base if container.duration else None


def _refuse(message: str) -> None:
    raise BadInput(message)


def read(path: Path, start: int = 0, notice: Callable[[str], None] = _refuse) -> Iterator[NDArray[np.int16]]:
    """The audio from sample `start` on. After its last block, `notice` is told of any part left out."""
    position = 0
    with _opened(path) as container:
        decoder = _Decoder(container)
        for block in mono(decoder.frames()):
            if position + len(block) > start:
                yield block[max(start - position, 0) :]
            position += len(block)
        minutes, seconds = divmod(position // SAMPLE_RATE, 60)
        if decoder.ended_early or _lacks_its_end(path):
            notice(f"the file is cut short: its audio breaks off at {minutes}:{seconds:02}")
        elif decoder.damaged:
            notice("the file is damaged: parts of its audio cannot be read")
        if (tracks := len(container.streams.audio)) > 1:
            notice(f"the file has {tracks} audio tracks, and only the main one was read")


def mono(frames: Iterable[av.AudioFrame], block_samples: int = SAMPLE_RATE) -> Iterator[NDArray[np.int16]]:
    """Frames of any rate, sample format and channels as Aime's audio."""
    return _mixed(_resampled(frames, block_samples))


@contextmanager
def _opened(path: Path) -> Iterator[InputContainer]:
    # A bare descriptor has no name, so the content alone decides the format.
    with os.fdopen(os.open(path, os.O_RDONLY), "rb") as file:
        if not (head := file.read(12)):
            raise BadInput("the file is empty")
        file.seek(0)
        try:
            container = av.open(file, "r", container_options=SEALED)
        except (av.FFmpegError, OSError):
            if head[4:8] == b"ftyp" or head[:4] in (b"RIFF", b"OggS", b"fLaC", b"\x1aE\xdf\xa3"):
                raise BadInput("the file is cut short or damaged: its audio cannot be found") from None
            raise BadInput("the file is not audio or video in a known format") from None
        with container:
            if not container.streams.audio:
                raise BadInput("the file has no audio track")
            yield container


class _Decoder:
    """Decodes past damage, and remembers it."""

    def __init__(self, container: InputContainer) -> None:
        self._container = container
        self._reached = 0.0
        self._expected: float | None = None
        self.damaged = False

    def frames(self) -> Iterator[av.AudioFrame]:
        track = self._container.streams.best("audio")
        try:
            for packet in self._container.demux():
                if packet.pts is not None and packet.time_base:
                    end = (packet.pts + (packet.duration or 0)) * packet.time_base
                    self._reached = max(self._reached, float(end))
                if track is not None and packet.stream_index == track.index:
                    for frame in self._decoded(packet):
                        yield from self._missing_before(frame)
                        yield frame
        except (av.FFmpegError, OSError):
            self.damaged = True

    def _decoded(self, packet: "av.Packet[Any]") -> list[av.AudioFrame]:
        try:
            return [frame for frame in packet.decode() if isinstance(frame, av.AudioFrame)]
        except av.FFmpegError:
            self.damaged = True
            return []

    def _missing_before(self, frame: av.AudioFrame) -> Iterator[av.AudioFrame]:
        """Silence for a jump in the timestamps, so that later times match those of a player."""
        expected = self._expected
        time = expected if frame.time is None else frame.time
        if time is None:
            return
        self._expected = time + frame.samples / frame.sample_rate
        if expected is None or not SHORTEST_JUMP < time - expected < LONGEST_JUMP:
            return
        self.damaged |= self._container.format.name in NEVER_JUMP
        for _ in range(round((time - expected) * 50)):
            silence = av.AudioFrame.from_ndarray(np.zeros((1, SAMPLE_RATE // 50), np.int16), "s16", "mono")
            silence.sample_rate = SAMPLE_RATE
            yield silence

    @property
    def ended_early(self) -> bool:
        container = self._container
        # An MP3 states its length only in the header that also gives the encoder's delay.
        guessed = container.format.name in GUESSED_LENGTH or (
            container.format.name == "mp3" and not container.start_time
        )
        return not guessed and self._reached < (container.duration or 0) / av.time_base - 1


def _lacks_its_end(path: Path) -> bool:
    """FFmpeg takes the length of WAV and Ogg files from what is there, so ask the files themselves."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(8)
        file.seek(max(size - LARGEST_OGG_PAGE, 0))
        tail = file.read()
    if head.startswith(b"RIFF"):
        # Writers that cannot seek state about 2 or 4 GiB, meaning "unknown".
        stated = int.from_bytes(head[4:], "little")
        return size < stated and min(abs(stated - 2**31), 2**32 - stated) > 2**16
    if head.startswith(b"OggS"):
        page = tail[tail.rfind(b"OggS\0") :]
        if len(page) < 27:
            return True
        is_last, segments = page[5] & 4, page[26]
        return not is_last or len(page) < 27 + segments + sum(page[27 : 27 + segments])
    return False


def _resampled(frames: Iterable[av.AudioFrame], block_samples: int) -> Iterator[Channels]:
    """Rate and channels may change on the way, as in joined MP3 files."""
    resampler, current = av.AudioResampler(), None
    for frame in frames:
        if (form := (frame.format.name, frame.layout.name, frame.sample_rate)) != current:
            if current:
                yield from map(_channels, resampler.resample(None))
            resampler, current = av.AudioResampler("flt", frame.layout, SAMPLE_RATE, block_samples), form
        frame.pts = None
        yield from map(_channels, resampler.resample(frame))
    if current:
        yield from map(_channels, resampler.resample(None))


def _channels(frame: av.AudioFrame) -> Channels:
    samples = np.nan_to_num(frame.to_ndarray().astype(np.float32), posinf=0, neginf=0)
    return samples.reshape(-1, frame.layout.nb_channels).T


def _mixed(blocks: Iterable[Channels]) -> Iterator[NDArray[np.int16]]:
    """Add the channels so that none cancels another, and silent ones take no level away."""
    covariance, weights = np.zeros((0, 0)), np.zeros(0)
    for block in blocks:
        recent = np.einsum("it,jt->ij", block, block, dtype=np.float64)
        same_channels = len(block) == len(weights)
        covariance = recent + 0.8 ** (block.shape[1] / SAMPLE_RATE) * covariance if same_channels else recent
        target = _weights(covariance)
        ramp = np.linspace(weights if same_channels else target, target, block.shape[1], axis=1)
        weights = target
        yield np.rint((block * ramp).sum(axis=0) * 32768).clip(-32768, 32767).astype(np.int16)


def _weights(covariance: NDArray[np.float64]) -> NDArray[np.float64]:
    levels = np.sqrt(covariance.diagonal()) + 1e-12
    signs = np.zeros(len(levels))
    for channel, level in enumerate(levels):
        level_so_far = np.sqrt(abs(signs @ covariance @ signs))
        signs[channel] = -1 if signs @ covariance[channel] < -0.3 * level * level_so_far else 1
    return np.asarray(signs * levels.max() / levels.sum())

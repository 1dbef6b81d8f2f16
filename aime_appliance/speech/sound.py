"""Samples, addressed in seconds."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from aime_appliance.protocol.wire import Request
from aime_appliance.records import SAMPLE_RATE

R = TypeVar("R")
Samples = NDArray[np.int16]
TOLERATED, MOST_GAIN = 10, 30  # ratios of amplitude


class Ask(Protocol):
    def __call__(self, request: Request[R], /) -> R: ...


class Span(NamedTuple):
    start: float
    end: float

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    def within(self, other: "Span") -> "Span":
        """The common part; of no length if there is none."""
        start = max(self.start, other.start)
        return Span(start, max(min(self.end, other.end), start))


def joined(spans: Iterable[Span], bridge: float = 0) -> list[Span]:
    """The same time in order and without overlaps. Gaps up to `bridge` are closed."""
    result: list[Span] = []
    for span in sorted(span for span in spans if span.seconds > 0):
        if result and span.start <= result[-1].end + bridge:
            result[-1] = Span(result[-1].start, max(result[-1].end, span.end))
        else:
            result.append(span)
    return result


def without(spans: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    edges = [-np.inf, *(edge for span in joined(others) for edge in span), np.inf]
    free = [Span(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    return joined(span.within(gap) for span in spans for gap in free)


def inside(spans: Iterable[Span], outer: Span) -> list[Span]:
    return joined(span.within(outer) for span in spans)


def total(spans: Iterable[Span]) -> float:
    return sum(span.seconds for span in spans)


def cut(audio: Samples, span: Span) -> Samples:
    return audio[round(span.start * SAMPLE_RATE) : round(span.end * SAMPLE_RATE)]


def levelled(audio: Samples, *spans: Span) -> bytes:
    """These parts for a model, at one level however quiet the recording is. Clicks may clip."""
    return _at_level(np.concatenate([cut(audio, span) for span in spans]).astype(np.float32))


def evened(audio: Samples, span: Span) -> bytes:
    """Levelled, with soft seconds raised: beside a loud voice, the segmentation overlooks a soft one."""
    samples = cut(audio, span).astype(np.float32)
    step = SAMPLE_RATE // 10
    frames = np.pad(samples, (0, -len(samples) % step)).reshape(-1, step)
    levels = sliding_window_view(np.pad(frames.std(axis=1), 5), 11).max(axis=1)
    gains = np.clip(levels.max() / np.maximum(levels, 1e-3) / TOLERATED, 1, MOST_GAIN)
    return _at_level(
        samples * np.interp(np.arange(len(samples)), (np.arange(len(gains)) + 0.5) * step, gains)
    )


def _at_level(samples: NDArray[np.floating]) -> bytes:
    loud = max(float(np.quantile(np.abs(samples), 0.999)), 1) if len(samples) else 1
    return np.rint(samples * (12_000 / loud)).clip(-32768, 32767).astype("<i2").tobytes()


def quietest(audio: Samples, span: Span) -> float:
    """The middle of the quietest fifth of a second."""
    samples, step = cut(audio, span), SAMPLE_RATE // 100
    energy = samples[: len(samples) // step * step].reshape(-1, step).var(axis=1)
    return span.start + (int(np.argmin(np.convolve(energy, np.hanning(20), "valid"))) + 10) / 100

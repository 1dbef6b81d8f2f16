"""Capture through libasound, at the device's own rate and with all of its channels."""

import ctypes
import errno
import functools
import os
from collections.abc import Iterator
from contextlib import suppress
from ctypes import byref, c_uint, c_ulong, c_void_p

from aime_appliance.errors import AimeError
from aime_appliance.records import SAMPLE_RATE

CAPTURE, INTERLEAVED, S16_LE = 1, 3, 2
NONBLOCK, NO_AUTO_RESAMPLE, NO_AUTO_CHANNELS = 0x1, 0x10000, 0x20000
ANY_CHANNELS = 32  # software devices offer this many or more, and convert to whatever is asked
BUFFER_SECONDS = 2  # it bridges the moments when we get no CPU
BUFFER_SAMPLES = 2**18  # at most, of all channels together
READS_A_SECOND = 10
STALL_MS = 2000

CAUSES = {
    errno.EPIPE: "the recorder fell behind the microphone",
    errno.ENODEV: "microphone unplugged",
    errno.EBADFD: "microphone unplugged",
    errno.ENOENT: "no such microphone",
    errno.EBUSY: "another program is using the microphone",
    errno.EACCES: "no permission to use the microphone",
    errno.ESTRPIPE: "the machine was asleep",
}
_IGNORE_MESSAGES = ctypes.CFUNCTYPE(None)(lambda: None)


class MicrophoneFault(AimeError):
    """The microphone cannot be opened, or has stopped delivering."""


class Capture:
    """An open device that is already collecting samples."""

    def __init__(self, device: str) -> None:
        self._alsa = _library()
        self._pcm = c_void_p()
        # The plug layer only changes the width. Its resampler aliases, and its mixer can cancel speech.
        mode = NONBLOCK | NO_AUTO_RESAMPLE | NO_AUTO_CHANNELS
        _checked(self._alsa.snd_pcm_open(byref(self._pcm), f"plug:'{device}'".encode(), CAPTURE, mode))
        try:
            self.rate, self.channels = self._negotiate()
            _checked(self._alsa.snd_pcm_start(self._pcm))
        except MicrophoneFault:
            self.close()
            raise

    def _negotiate(self) -> tuple[int, int]:
        alsa, pcm = self._alsa, self._pcm
        wish = ctypes.create_string_buffer(alsa.snd_pcm_hw_params_sizeof())
        _checked(alsa.snd_pcm_hw_params_any(pcm, wish))
        _checked(alsa.snd_pcm_hw_params_set_access(pcm, wish, INTERLEAVED))
        _checked(alsa.snd_pcm_hw_params_set_format(pcm, wish, S16_LE))
        channels, rate, highest = c_uint(), c_uint(SAMPLE_RATE), c_uint()
        _checked(alsa.snd_pcm_hw_params_get_channels_max(wish, byref(channels)))
        if channels.value >= ANY_CHANNELS:
            channels.value = 1
        _checked(alsa.snd_pcm_hw_params_set_channels_near(pcm, wish, byref(channels)))
        _checked(alsa.snd_pcm_hw_params_get_rate_max(wish, byref(highest), None))
        if highest.value >= SAMPLE_RATE:  # 8 kHz is nearer than 48, and worse
            _checked(alsa.snd_pcm_hw_params_set_rate_min(pcm, wish, byref(rate), None))
        _checked(alsa.snd_pcm_hw_params_set_rate_near(pcm, wish, byref(rate), None))
        period = c_ulong(rate.value // READS_A_SECOND)
        wanted = min(rate.value * BUFFER_SECONDS, BUFFER_SAMPLES // channels.value)
        buffer = c_ulong(max(wanted, 4 * period.value))
        _checked(alsa.snd_pcm_hw_params_set_period_size_near(pcm, wish, byref(period), None))
        _checked(alsa.snd_pcm_hw_params_set_buffer_size_near(pcm, wish, byref(buffer)))
        _checked(alsa.snd_pcm_hw_params(pcm, wish))
        return rate.value, channels.value

    def __iter__(self) -> Iterator[bytes]:
        """Interleaved 16-bit samples, until a MicrophoneFault."""
        frames, frame_bytes = self.rate // READS_A_SECOND, 2 * self.channels
        buffer = ctypes.create_string_buffer(frames * frame_bytes)
        while True:
            if not _checked(self._alsa.snd_pcm_wait(self._pcm, STALL_MS)):
                raise MicrophoneFault("the microphone stopped delivering")
            count = self._alsa.snd_pcm_readi(self._pcm, buffer, c_ulong(frames))
            if count not in (-errno.EAGAIN, -errno.EINTR) and _checked(count):
                yield ctypes.string_at(buffer, count * frame_bytes)

    def close(self) -> None:
        if self._pcm:
            self._alsa.snd_pcm_close(self._pcm)
            self._pcm = c_void_p()


def prepare() -> None:
    """Load the library and its configuration now, so that a press of the button does not wait for it."""
    with suppress(MicrophoneFault):
        _library().snd_config_update()


@functools.cache
def _library() -> ctypes.CDLL:
    try:
        alsa = ctypes.CDLL("libasound.so.2")
    except OSError:
        raise MicrophoneFault("ALSA is not installed (Debian: libasound2)") from None
    alsa.snd_lib_error_set_handler(_IGNORE_MESSAGES)  # it would print lines at every retry
    alsa.snd_pcm_readi.restype = ctypes.c_long
    return alsa


def _checked(result: int) -> int:
    if result < 0:
        raise MicrophoneFault(CAUSES.get(-result) or f"microphone fault: {os.strerror(-result)}")
    return result

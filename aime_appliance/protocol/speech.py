"""Requests for the speech models. Times in replies are seconds from the start of the request's audio."""

from typing import TypeVar

from msgspec import Struct

from aime_appliance.protocol.models import ModelRequest

R = TypeVar("R")
WINDOW_SECONDS = 10  # the most that the segmentation model hears at once


class AudioRequest(ModelRequest[R], frozen=True):
    audio: bytes  # 16 kHz, mono, signed 16-bit; at most 30 s


class Word(Struct, frozen=True, array_like=True):
    text: str  # with its punctuation, and a leading space if the language writes one
    start: float
    end: float
    confidence: float = 1.0


class Recognition(Struct, frozen=True):
    words: list[Word]
    model: str


class Recognise(AudioRequest[Recognition], frozen=True):
    """Parakeet picks the language itself."""

    role = "parakeet"


class RecogniseAs(AudioRequest[Recognition], frozen=True):
    role = "whisper"
    language: str
    clip_seconds: float = 0  # of the recording so far, if Whisper hears all of it; worth the NPU when long


class Languages(Struct, frozen=True):
    probabilities: dict[str, float]
    model: str


class IdentifyLanguage(AudioRequest[Languages], frozen=True):
    role = "whisper"
    clip_seconds: float = 0


class Turn(Struct, frozen=True, array_like=True):
    start: float
    end: float
    voice: int  # 0, 1 or 2; means nothing outside its own window


class Turns(Struct, frozen=True):
    turns: list[Turn]  # those of different voices may overlap
    model: str


class FindTurns(AudioRequest[Turns], frozen=True):
    """Who speaks when, within one window."""

    role = "segmentation"


class VoicePrint(Struct, frozen=True):
    vector: list[float]  # of length one
    model: str


class PrintVoice(AudioRequest[VoicePrint], frozen=True):
    role = "voice"

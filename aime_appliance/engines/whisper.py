"""OpenAI's Whisper through faster-whisper."""

from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.transcribe import Segment
from numpy.typing import NDArray

from aime_appliance.config import Settings
from aime_appliance.engines.hearing import threads, waveform
from aime_appliance.protocol.speech import IdentifyLanguage, Languages, RecogniseAs, Recognition, Word
from aime_appliance.records import SAMPLE_RATE

TOKENS_A_SECOND = 20  # more than anyone says in any script; a reply that long is a loop


class Whisper:
    def __init__(self, location: Path, settings: Settings) -> None:
        self._name = location.name
        self._model = WhisperModel(
            str(location), "cpu", compute_type="int8", cpu_threads=threads(settings), local_files_only=True
        )
        self._encode_on_cpu, self._model.encode = self._model.encode, self._encode_once
        self._last: tuple[NDArray[np.float32], ctranslate2.StorageView] | None = None

    def encode(self, features: NDArray[np.float32]) -> ctranslate2.StorageView:
        """From a mel spectrogram (bins × 3000) to the encoder's output (1 × 1500 × width)."""
        return self._encode_on_cpu(features)

    def __call__(self, request: RecogniseAs | IdentifyLanguage) -> Recognition | Languages:
        audio = waveform(request.audio, at_least=SAMPLE_RATE // 2)

        if isinstance(request, IdentifyLanguage):
            features = self._model.feature_extractor(audio)[:, :-1]  # as transcribe() cuts them
            return Languages(dict(self._model.detect_language(features=features)[2]), self._name)
        limit = min(10 + TOKENS_A_SECOND * len(audio) // SAMPLE_RATE, 440)
        segment = self._first_segment(audio, request.language, max_new_tokens=limit)
        if segment and len(segment.tokens) >= limit - 1:
            segment = self._first_segment(
                audio, request.language, max_new_tokens=limit, no_repeat_ngram_size=3
            )
        words = segment.words if segment else []
        return Recognition(
            [Word(word.word, float(word.start), float(word.end), float(word.probability)) for word in words],
            self._name,
        )

    def _first_segment(self, audio: NDArray[np.float32], language: str, **limits: int) -> Segment | None:
        """It holds all the words. Later ones would be guesses at the silence after them."""
        segments, _ = self._model.transcribe(
            audio,
            language,
            beam_size=1,
            temperature=0,
            without_timestamps=True,
            word_timestamps=True,
            **limits,
        )
        return next(segments, None)

    def _encode_once(self, features: NDArray[np.float32]) -> ctranslate2.StorageView:
        """A piece is often identified and then recognised, and the encoder is most of the cost."""
        if self._last is None or not np.array_equal(self._last[0], features):
            self._last = features, self.encode(features)
        return self._last[1]

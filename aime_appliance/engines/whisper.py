"""OpenAI's Whisper through faster-whisper."""

from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from numpy.typing import NDArray

from aime_appliance.config import Settings
from aime_appliance.engines.hearing import threads, waveform
from aime_appliance.protocol.speech import IdentifyLanguage, Languages, RecogniseAs, Recognition, Word
from aime_appliance.records import SAMPLE_RATE

TOKENS_A_SECOND = 20  # more than anyone says in any script; it ends a loop early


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
        audio = waveform(request, at_least=SAMPLE_RATE // 2)

        if isinstance(request, IdentifyLanguage):
            features = self._model.feature_extractor(audio)[:, :-1]  # as transcribe() cuts them
            return Languages(dict(self._model.detect_language(features=features)[2]), self._name)
        segments, _ = self._model.transcribe(
            audio,
            language=request.language,
            beam_size=1,
            temperature=0,
            condition_on_previous_text=False,
            without_timestamps=True,
            word_timestamps=True,
            max_new_tokens=min(10 + TOKENS_A_SECOND * len(audio) // SAMPLE_RATE, 440),
        )
        # Later segments would be guesses at the silence after the last word.
        words = next((segment.words for segment in segments), [])
        return Recognition(
            [Word(word.word, float(word.start), float(word.end), float(word.probability)) for word in words],
            self._name,
        )

    def _encode_once(self, features: NDArray[np.float32]) -> ctranslate2.StorageView:
        """A piece is often identified and then recognised, and the encoder is most of the cost."""
        if self._last is None or not np.array_equal(self._last[0], features):
            self._last = features, self.encode(features)
        return self._last[1]

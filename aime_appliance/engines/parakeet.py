"""NVIDIA's Parakeet TDT through onnx-asr."""

import ctypes
import math
from pathlib import Path

import onnx_asr

from aime_appliance.config import Settings
from aime_appliance.engines.hearing import session_options, waveform
from aime_appliance.protocol.speech import Recognise, Recognition, Word
from aime_appliance.records import SAMPLE_RATE

TOKEN_SECONDS = 0.32  # the model gives only starts; this is the longest step that it takes


class Parakeet:
    def __init__(self, location: Path, settings: Settings) -> None:
        self._name = location.name
        self._model = onnx_asr.load_model(
            "nemo-conformer-tdt",
            location,
            quantization="int8",
            sess_options=session_options(settings),
            providers=["CPUExecutionProvider"],
        ).with_timestamps()
        # Loading leaves a freed copy of the weights on the heap, 680 MB that glibc would keep.
        ctypes.CDLL(None).malloc_trim(0)

    def __call__(self, request: Recognise) -> Recognition:
        result = self._model.recognize(waveform(request.audio, at_least=SAMPLE_RATE // 2))
        tokens = zip(result.tokens or [], result.timestamps or [], result.logprobs or [], strict=True)
        groups: list[list[tuple[str, float, float]]] = []
        for token, start, logprob in tokens:
            if token.startswith("<") and token.endswith(">"):
                continue
            if token.startswith(" ") or not groups:
                groups.append([])
            groups[-1].append((token, start, logprob))
        starts = [group[0][1] for group in groups] + [math.inf]
        words = [_word(group, starts[index + 1]) for index, group in enumerate(groups)]
        return Recognition([word for word in words if word.text.strip()], self._name)


def _word(tokens: list[tuple[str, float, float]], next_start: float) -> Word:
    spoken = [token for token in tokens if any(map(str.isalnum, token[0]))] or tokens
    return Word(
        text="".join(text for text, _, _ in tokens),
        start=tokens[0][1],
        end=min(spoken[-1][1] + TOKEN_SECONDS, next_start),
        confidence=math.exp(min(logprob for _, _, logprob in spoken)),
    )

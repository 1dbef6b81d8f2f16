# mypy: disable-error-code="import-not-found, import-untyped, misc"
"""Whisper as a CTranslate2 folder, plus its encoder for the RK3588's NPU as `encoder.rknn`.

The encoder is run in Rockchip's simulator, and is kept only if it agrees with ONNX Runtime.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from ctranslate2.converters import TransformersConverter
from numpy.typing import NDArray
from rknn.api import RKNN
from transformers import WhisperFeatureExtractor, WhisperModel

SAMPLE_RATE = 16000
LEAST_AGREEMENT = 0.999


class Encoder(torch.nn.Module):
    def __init__(self, source: Path) -> None:
        super().__init__()
        self.encoder = WhisperModel.from_pretrained(source, attn_implementation="eager").encoder

    def forward(self, mel: torch.Tensor) -> torch.Tensor:
        return self.encoder(mel).last_hidden_state


def trial_input(source: Path) -> NDArray[np.float32]:
    """A buzz that rises and falls in syllables like a voice, and then silence."""
    seconds = np.arange(20 * SAMPLE_RATE) / SAMPLE_RATE
    buzz = np.cumsum(150 + 50 * np.sin(3 * seconds)) / SAMPLE_RATE % 1 - 0.5
    sound = buzz * np.sin(12 * seconds) ** 2
    features = WhisperFeatureExtractor.from_pretrained(source)(sound, sampling_rate=SAMPLE_RATE)
    return np.asarray(features.input_features, np.float32)


def build(graph: Path, target: Path) -> RKNN:
    toolkit = RKNN()
    toolkit.config(target_platform="rk3588")
    # It stays in fp16: in int8, Whisper writes nonsense.
    if toolkit.load_onnx(str(graph)) or toolkit.build(do_quantization=False):
        sys.exit("rknn-toolkit2 cannot build the encoder")
    if toolkit.export_rknn(str(target)) or toolkit.init_runtime():
        sys.exit("rknn-toolkit2 cannot save or simulate the encoder")
    return toolkit


def agreement(simulator: RKNN, graph: Path, mel: NDArray[np.float32]) -> float:
    simulated = simulator.inference([mel])[0].astype(np.float64).ravel()
    exact = onnxruntime.InferenceSession(graph).run(None, {"mel": mel})[0].astype(np.float64).ravel()
    return float(simulated @ exact / np.linalg.norm(simulated) / np.linalg.norm(exact))


def convert(source: Path, target: Path) -> None:
    decoder = TransformersConverter(str(source), copy_files=["tokenizer.json", "preprocessor_config.json"])
    decoder.convert(str(target), quantization="int8", force=True)
    mel = trial_input(source)
    with tempfile.TemporaryDirectory() as scratch, torch.no_grad():
        graph = Path(scratch, "encoder.onnx")
        encoder, example = Encoder(source).eval(), torch.from_numpy(mel)
        torch.onnx.export(encoder, example, str(graph), input_names=["mel"], opset_version=17, dynamo=False)
        cosine = agreement(build(graph, target / "encoder.rknn"), graph, mel)
    print(f"Cosine between the simulator and ONNX Runtime: {cosine:.6f}")
    if not cosine >= LEAST_AGREEMENT:  # also if it is not a number
        sys.exit("the converted encoder is wrong")


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))

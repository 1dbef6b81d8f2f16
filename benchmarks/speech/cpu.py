"""CPU time for a transcript with speakers: Aime against faster-whisper small plus sherpa-onnx.

Both start as a new process, load their models and run on one thread. The alternative gets the language,
greedy decoding and Aime's two speaker models, with a quarter window's step instead of its default tenth.
"""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from aime_appliance import config
from aime_appliance.engines import catalogue
from benchmarks.speech import material

# sherpa-onnx reads a model's properties from its file.
PROPERTIES = {
    "segmentation": {
        "sample_rate": 16000,
        "window_size": 160000,
        "receptive_field_size": 991,
        "receptive_field_shift": 270,
        "num_speakers": 3,
        "powerset_max_classes": 2,
        "num_classes": 7,
    },
    "voice": {
        "framework": "3d-speaker",
        "language": "Chinese-English",
        "sample_rate": 16000,
        "output_dim": 192,
        "normalize_samples": 1,
        "feature_normalize_type": "global-mean",
    },
}


def location(role) -> str:
    settings = config.load()
    installed = [model for model in catalogue.installed(role, settings) if not model.npu]
    if not installed:
        sys.exit(f"no {role} model is installed")
    return str(catalogue.location(installed[0], settings))


def for_sherpa(role: str, folder: str) -> str:
    import onnx

    model, path = onnx.load(location(role)), f"{folder}/{role}.onnx"
    onnx.helper.set_model_props(model, {name: str(value) for name, value in PROPERTIES[role].items()})
    onnx.save(model, path)
    return path


def alternative(path: str, segmentation: str, voice: str) -> None:
    import sherpa_onnx as sherpa
    from faster_whisper import WhisperModel

    audio = material.samples(Path(path)).astype(np.float32) / 32768
    whisper = WhisperModel(location("whisper"), compute_type="int8", cpu_threads=1)
    segments, _ = whisper.transcribe(
        audio, language="en", beam_size=1, temperature=0, vad_filter=True, word_timestamps=True
    )
    words = sum(len(segment.words) for segment in segments)
    pyannote = sherpa.OfflineSpeakerSegmentationPyannoteModelConfig(segmentation, 0.25)
    options = sherpa.OfflineSpeakerDiarizationConfig(
        sherpa.OfflineSpeakerSegmentationModelConfig(pyannote, num_threads=1),
        sherpa.SpeakerEmbeddingExtractorConfig(voice, num_threads=1),
        sherpa.FastClusteringConfig(threshold=0.6),
    )
    speakers = sherpa.OfflineSpeakerDiarization(options).process(audio).num_speakers
    print(f"  alternative: {words} words, {speakers} speakers")


def with_aime(path: Path) -> None:
    segments = material.transcribe(path)
    speakers = {segment["speaker"] for segment in segments} - {None}
    print(f"  Aime: {len(material.text_of(segments).split())} words, {len(speakers)} speakers")


def cpu_seconds(run: Callable[..., object], *arguments: object) -> float:
    """Of all the processes that `run` starts, and of theirs."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(*arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(data: Path) -> None:
    os.environ.update(AIME_THREADS="1", OMP_NUM_THREADS="1")
    conversations = sorted((data / "conversations").glob("*.wav"))
    recordings = {
        "longest conversation": [max(map(material.samples, conversations), key=len)],
        "all conversations": map(material.samples, conversations),
        "3 minutes, 3 readers": material.joined(material.taking_turns(data, 3), 3),
    }
    with tempfile.TemporaryDirectory() as folder:
        models = [for_sherpa(role, folder) for role in PROPERTIES]
        for name, blocks in recordings.items():
            with material.saved(blocks) as path:
                ours = cpu_seconds(with_aime, path)
                command = [sys.executable, "-m", __spec__.name, "--alternative", path, *models]
                theirs = cpu_seconds(subprocess.check_call, command)
            print(f"{name}: {ours:.1f} s against {theirs:.1f} s, ratio {ours / theirs:.2f}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--alternative"]:
        alternative(*sys.argv[2:])
    else:
        main(material.data_folder())

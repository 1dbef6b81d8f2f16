"""Voice meeting.txt as meeting.ogg. The meeting is synthetic: its people and its bakery are invented.

    pip install piper-tts huggingface-hub av
    python samples/make_meeting.py

The four Piper voices were trained on public-domain recordings (LJ Speech and LibriVox).
"""

from pathlib import Path

import av
import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

HERE = Path(__file__).parent
RATE = 22_050
CLEAR = SynthesisConfig(volume=0.6, noise_scale=0, noise_w_scale=0)  # the same every time
VOICES = {
    "Anna": "en/en_US/ljspeech/medium/en_US-ljspeech-medium",
    "John": "en/en_US/john/medium/en_US-john-medium",
    "Clara": "en/en_GB/cori/high/en_GB-cori-high",
    "Martin": "en/en_US/norman/medium/en_US-norman-medium",
}


def load(voice: str) -> PiperVoice:
    files = [hf_hub_download("rhasspy/piper-voices", voice + ending) for ending in (".onnx", ".onnx.json")]
    return PiperVoice.load(*files)


def pause(seconds: float) -> np.ndarray:
    return np.zeros(int(seconds * RATE), np.float32)


def main() -> None:
    voices = {name: load(voice) for name, voice in VOICES.items()}
    random = np.random.default_rng(0)
    parts = [pause(0.5)]
    for line in (HERE / "meeting.txt").read_text().splitlines():
        name, text = line.split(": ", 1)
        for sentence in voices[name].synthesize(text, CLEAR):
            parts += [sentence.audio_float_array, pause(0.35)]
        parts.append(pause(random.uniform(0.1, 0.6)))
    frame = av.AudioFrame.from_ndarray(np.concatenate(parts)[None], format="flt", layout="mono")
    frame.sample_rate = RATE
    with av.open(HERE / "meeting.ogg", "w") as file:
        file.metadata["comment"] = "A synthetic meeting, voiced by Piper"
        stream = file.add_stream("libopus", rate=24_000, layout="mono", bit_rate=24_000)
        file.mux(stream.encode(frame) + stream.encode(None))


if __name__ == "__main__":
    main()

"""Audio that the tests make for themselves."""

import io
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

from aime_appliance.records import SAMPLE_RATE
from aime_appliance.sources import audio


def silence(seconds):
    return np.zeros(round(seconds * SAMPLE_RATE), np.int16)


def tone(seconds, hertz=200, level=8000):
    time = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    return (level * np.sin(2 * np.pi * hertz * time)).astype(np.int16)


def noise(seconds, level=300, seed=0):
    return np.random.default_rng(seed).normal(0, level, round(seconds * SAMPLE_RATE)).astype(np.int16)


def load(path, start=0):
    return np.concatenate(list(audio.read(path, start)))


def spoken(text, voice):
    with TemporaryDirectory() as folder:
        path = Path(folder, "speech.wav")
        subprocess.run(["espeak-ng", "-v", voice, "-s", "145", "-w", path, text], check=True)
        return load(path)


def save(path, channels, container="wav", codec="pcm_s16le", rate=SAMPLE_RATE, options=None):
    """Samples on the 16-bit scale, or one row of them for each channel."""
    if codec == "amr":
        return _save_amr(path, channels, container)
    channels = np.atleast_2d(channels)
    layout = {1: "mono", 2: "stereo", 4: "quad", 8: "7.1"}[len(channels)]
    interleaved = (channels.T / 32768).astype(np.float32).reshape(1, -1)
    frame = av.AudioFrame.from_ndarray(interleaved, format="flt", layout=layout)
    frame.sample_rate, frame.pts = SAMPLE_RATE, 0
    with av.open(path, "w", format=container, options=options) as file:
        stream = file.add_stream(codec, rate=rate, layout=layout)
        file.mux(stream.encode(frame) + stream.encode(None))
    return path


def _save_amr(path, samples, container):
    """PyAV has no AMR encoder."""
    command = [
        "sox",
        "-R",
        "-t",
        "s16",
        "-r",
        "16k",
        "-c",
        "1",
        "-",
        "-r",
        "8k",
        "-C",
        "7",
        "-t",
        "amr-nb",
        "-",
    ]
    amr = subprocess.run(
        command, input=samples.astype(np.int16).tobytes(), capture_output=True, check=True
    ).stdout
    with av.open(io.BytesIO(amr)) as source, av.open(path, "w", format=container) as file:
        stream = file.add_stream_from_template(source.streams.audio[0], opaque=True)
        for packet in source.demux():
            if packet.size:
                packet.stream = stream
                file.mux(packet)
    return path


def blocks(samples, size=SAMPLE_RATE):
    return (samples[start : start + size] for start in range(0, len(samples), size))

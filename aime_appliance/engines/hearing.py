"""What the speech engines share."""

import os
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from aime_appliance.config import Settings


def threads(settings: Settings) -> int:
    return settings.threads or min(len(os.sched_getaffinity(0)), 4)


def session_options(settings: Settings) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads(settings)
    options.inter_op_num_threads = 1
    # A spinning thread would heat a fanless board and take a core from the next model.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.inter_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # it keeps a plan for every input length that it has seen
    options.log_severity_level = 3
    return options


def session(location: Path, settings: Settings) -> onnxruntime.InferenceSession:
    return onnxruntime.InferenceSession(location, session_options(settings), ["CPUExecutionProvider"])


def waveform(audio: bytes, at_least: int = 0) -> NDArray[np.float32]:
    samples = np.frombuffer(audio, "<i2").astype(np.float32) / np.float32(32768)
    return np.pad(samples, (0, max(at_least - len(samples), 0)))

"""Whisper with its encoder on the board's NPU, and its decoder on the CPU."""

from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray

from aime_appliance.config import Settings
from aime_appliance.engines import rockchip
from aime_appliance.engines.whisper import Whisper
from aime_appliance.errors import ModelFailed

LEAST_AGREEMENT = 0.9  # with the CPU's encoder, which is in int8 and so not exact itself


class RknnWhisper(Whisper):
    def __init__(self, location: Path, settings: Settings) -> None:
        rockchip.check_driver(settings)
        rockchip.rknn_library(settings)
        try:
            from rknnlite.api import RKNNLite
        except ImportError:
            raise ModelFailed("rknn-toolkit-lite2 is not installed; install Aime's `npu` extra") from None
        self._npu = RKNNLite()
        if self._npu.load_rknn(str(location / "encoder.rknn")) or self._npu.init_runtime():
            raise ModelFailed(
                f"the NPU cannot load {location.name}: librknnrt.so is older than the converter, "
                "or this user is not in the groups video and render"
            )
        self._trusted = False
        super().__init__(location, settings)

    def encode(self, features: NDArray[np.float32]) -> ctranslate2.StorageView:
        # With any other rank, the runtime answers with noise and no error.
        mel = np.ascontiguousarray(features.reshape(1, *features.shape[-2:]), np.float32)
        outputs = self._npu.inference([mel])
        if not outputs:
            raise ModelFailed("the NPU did not answer")
        frames = np.array(outputs[0], np.float32, order="C").reshape(1, mel.shape[2] // 2, -1)
        if not np.isfinite(frames).all():
            raise ModelFailed("Whisper's encoder overflowed on the NPU")
        if not self._trusted:
            self._compare(frames.ravel(), np.array(super().encode(features)).ravel())
        return ctranslate2.StorageView.from_array(frames)

    def _compare(self, npu: NDArray[np.float32], cpu: NDArray[np.float32]) -> None:
        """Once after loading: a board can go wrong where the simulator did not, and say nothing."""
        if npu.size != cpu.size or npu @ cpu <= LEAST_AGREEMENT * np.linalg.norm(npu) * np.linalg.norm(cpu):
            raise ModelFailed("Whisper's encoder gives another result on the NPU than on the CPU")
        self._trusted = True

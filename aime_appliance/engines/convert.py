"""Run a program of converters/ in an environment of its own, so that Aime itself needs no torch."""

import os
import platform
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from aime_appliance.errors import ModelMissing

PROGRAMS = Path(__file__).with_name("converters")
TORCH = ["torch==2.13.0", "transformers==5.27.1", "onnx==1.24.0", "onnxruntime==1.32.0", "ctranslate2==4.9.5"]
PYTHON = f"cp{sys.version_info.major}{sys.version_info.minor}"
RKLLM_TOOLKIT = (
    "https://raw.githubusercontent.com/airockchip/rknn-llm/878f9361fd3afa7e167b7079918918f78d2c1c2a"
    f"/rkllm-toolkit/packages/rkllm_toolkit-1.3.0-{PYTHON}-{PYTHON}-linux_x86_64.whl"
)
# rknn-toolkit2's own pins would bring in an old CUDA build of torch, which ONNX input never uses.
RKNN_NEEDS = [
    *["torch==2.13.0", "transformers==5.27.1", "ctranslate2==4.9.5", "onnxruntime==1.26.0", "onnx==1.18.0"],
    *["numpy==1.26.4", "protobuf==4.25.4", "setuptools<81", "scipy", "psutil", "ruamel.yaml"],
    *["fast-histogram", "opencv-python-headless"],
]
# Each environment as its `pip install` commands.
ENVIRONMENTS = {
    "torch": [TORCH],
    "gguf": [["gguf==0.19.0", "ml-dtypes==0.7.0", "safetensors==0.8.0"]],
    "rknn": [RKNN_NEEDS, ["--no-deps", "rknn-toolkit2==2.5.0"]],
    "rkllm": [[RKLLM_TOOLKIT]],
}
NEEDS = {
    "to_parakeet": "torch",
    "to_whisper": "torch",
    "to_gguf": "gguf",
    "to_rknn_whisper": "rknn",
    "to_rkllm": "rkllm",
}
VARIABLES = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "BUILD_CUDA_EXT": "0"}


def runs_here(converter: str) -> bool:
    """Rockchip's toolkits are made for x86 PCs."""
    return NEEDS[converter] not in ("rknn", "rkllm") or platform.machine() == "x86_64"


class Workshop:
    """Environments and scratch files in a folder that the caller throws away. The log stays."""

    def __init__(self, folder: Path, log: Path) -> None:
        self._folder = folder
        self._log = log
        self._ready: set[str] = set()

    def convert(self, converter: str, *arguments: Path | str) -> None:
        name = NEEDS[converter]
        self.run(self.python(name, ENVIRONMENTS[name]), PROGRAMS / f"{converter}.py", *arguments)

    def python(self, name: str, installs: Sequence[Sequence[str]]) -> Path:
        python = self._folder / name / "bin/python"
        if name not in self._ready:
            self.run(Path(sys.executable), "-m", "venv", "--clear", self._folder / name)
            for requirements in installs:
                self.run(python, "-m", "pip", "install", "--no-compile", *requirements)
            self._ready.add(name)
        return python

    def run(self, python: Path, *arguments: Path | str) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        variables = os.environ | VARIABLES | {"TMPDIR": str(self._folder)}  # /tmp may be held in memory
        with self._log.open("ab") as log:
            status = subprocess.call(
                [python, "-I", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self._folder,
                env=variables,
            )
        if status:
            how = "was killed, perhaps for lack of memory" if status < 0 else "failed"
            raise ModelMissing(f"the conversion {how}; see {self._log}")

"""Rockchip's driver and libraries. A wrong version loads without complaint and crashes later."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from aime_appliance.config import Settings
from aime_appliance.engines import catalogue
from aime_appliance.errors import ModelFailed

Version = tuple[int, ...]
OLDEST_DRIVER = (0, 9, 8)
RKLLM_VERSIONS = [(1, 3, 0), (1, 3, 1)]  # the structs of rkllm_api.py are theirs
OLDEST_RKNN = (2, 3, 2)
REMEDY = "run scripts/fetch-npu"


def check_driver(settings: Settings) -> None:
    version = _version(Path(settings.sysroot, "sys/module/rknpu/version")) or _version(
        Path(settings.sysroot, "sys/kernel/debug/rknpu/version")
    )
    if not version:
        raise ModelFailed("the kernel has no rknpu driver; the NPU needs the vendor's kernel")
    if version < OLDEST_DRIVER:
        raise ModelFailed(
            f"the rknpu driver is {_text(version)} and {_text(OLDEST_DRIVER)} is needed; update the kernel"
        )


def rkllm_library(settings: Settings) -> Path:
    library = catalogue.folder(catalogue.RUNTIME, settings) / "librkllmrt.so"
    version = _library_version(library, "RKLLM SDK (version:")
    if version not in RKLLM_VERSIONS:
        known = " or ".join(map(_text, RKLLM_VERSIONS))
        raise ModelFailed(f"{library} is {_text(version)} and {known} is needed; {REMEDY}")
    return library


def rknn_library(settings: Settings) -> Path:
    library = Path(settings.sysroot, "usr/lib/librknnrt.so")  # rknn-toolkit-lite2 looks nowhere else
    version = _library_version(library, "librknnrt version:")
    if version < OLDEST_RKNN:
        raise ModelFailed(f"{library} is {_text(version)} and {_text(OLDEST_RKNN)} is needed; {REMEDY}")
    return library


def faults(settings: Settings) -> list[str]:
    """What would keep the installed NPU models from loading. Nothing is loaded to find out."""
    checks: list[Callable[[Settings], object]] = [check_driver]
    if any(model.npu for model in catalogue.installed("llm", settings)):
        checks.append(rkllm_library)
    if any(model.npu for model in catalogue.installed("whisper", settings)):
        checks.append(rknn_library)
    found = []
    for check in checks:
        try:
            check(settings)
        except ModelFailed as fault:
            found.append(str(fault))
    return found


def _library_version(library: Path, banner: str) -> Version:
    if not library.exists():
        raise ModelFailed(f"{library} is missing; {REMEDY}")
    return _version(library, re.escape(banner) + r"\s*")


def _version(path: Path, before: str = "") -> Version:
    with suppress(OSError):
        if found := re.search(before.encode() + rb"(\d+)\.(\d+)\.(\d+)", path.read_bytes()):
            return tuple(map(int, found.groups()))
    return ()


def _text(version: Version) -> str:
    return ".".join(map(str, version)) or "of unknown version"

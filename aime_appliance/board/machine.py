"""What kind of machine this is, and what its models may use."""

import os
import re
from contextlib import suppress
from pathlib import Path

from aime_appliance.config import Settings

RESERVED_MB = 700  # for the system and the four services


def is_board(settings: Settings) -> bool:
    try:
        return b"rockchip,rk358" in Path(settings.sysroot, "proc/device-tree/compatible").read_bytes()
    except OSError:
        return False


def memory_budget_mb(settings: Settings) -> int:
    """What all resident models together may take."""
    if settings.memory_mb:
        return settings.memory_mb
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 10**6
    with suppress(OSError, ValueError, IndexError):
        total = int(Path(settings.sysroot, "proc/meminfo").read_text().split()[1]) * 1024 // 10**6
    with suppress(OSError, ValueError):  # a container's limit, or "max"
        total = min(total, int(Path(settings.sysroot, "sys/fs/cgroup/memory.max").read_text()) // 10**6)
    return total - max(RESERVED_MB, total // 10)


def numbers(path: Path) -> list[int]:
    """The whole numbers in a sysfs file; none if it cannot be read."""
    try:
        return [int(number) for number in re.findall(rb"\d+", path.read_bytes())]
    except OSError:
        return []


def _clusters(settings: Settings) -> list[Path]:
    """The A55 cluster first. It holds CPU 0 on every RK358x, whatever number of A76 cores follows."""
    if not is_board(settings):
        return []
    return sorted(Path(settings.sysroot, "sys/devices/system/cpu/cpufreq").glob("policy*"))


def big_clusters(settings: Settings) -> list[Path]:
    return [cluster for cluster in _clusters(settings) if cluster.name != "policy0"]


def big_cores(settings: Settings) -> list[int]:
    return [core for cluster in big_clusters(settings) for core in numbers(cluster / "related_cpus")]


def run_on(cores: list[int]) -> None:
    """Keep this thread, and all that it starts, to these cores, if the machine has them."""
    with suppress(OSError):
        os.sched_setaffinity(0, cores)


def leave_big_cores(settings: Settings) -> None:
    """One stray process on an A76 cuts the LLM's speed to a quarter."""
    if big := big_cores(settings):
        run_on([core for core in range(os.cpu_count() or 0) if core not in big])


def open_lock(settings: Settings, name: str, flags: int = os.O_RDONLY) -> int:
    """A file that the arbiters of all homes and users lock. Read-only is enough, even in a sandbox."""
    path = Path(settings.sysroot, "run/lock", f"aime-{name}")
    if not path.exists():  # Linux refuses O_CREAT on another user's file in a sticky folder
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError), path.open("x") as file:
            os.fchmod(file.fileno(), 0o666)
    return os.open(path, flags | os.O_NOFOLLOW)

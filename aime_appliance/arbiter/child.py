"""A model's process, as the arbiter sees it."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from aime_appliance.engines.catalogue import Model
from aime_appliance.errors import Cancelled, ModelFailed
from aime_appliance.protocol import wire
from aime_appliance.protocol.models import Complete, CompleteAll
from aime_appliance.protocol.sight import DescribePicture, ReadPicture

R = TypeVar("R")

WATCH_SECONDS = 0.2
GRACE_SECONDS = 2.0  # a cancelled request that ends this soon does not cost a reload
EXIT_SECONDS = 30
STALL_SECONDS = 30.0
SERVER_STALL_SECONDS = 3600  # a server's client only waits, and has a time limit of its own
WORK_SECONDS = 300.0
PICTURE_SECONDS = 1800.0
PROGRESS_CPU_SECONDS = 0.05  # more than a deadlocked process's timers use during a stall
# llama.cpp's threads meet hundreds of times a token. One that spins there keeps another from a busy core.
NO_SPINNING = {"OMP_WAIT_POLICY": "passive"}


class Child:
    def __init__(self, model: Model, npu_lock: int | None) -> None:
        self.model = model
        self._npu_lock = npu_lock
        self._halted = self._killed = False
        # Linux kills the child when the thread that started it ends, so it has a thread of its own.
        self._thread = ThreadPoolExecutor(1)
        self._connection, theirs = socket.socketpair()
        self._connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2**20)  # 30 s of audio in one go
        with theirs:
            self._process = self._thread.submit(
                subprocess.Popen,
                [sys.executable, "-P", "-m", f"{__package__}.host", str(theirs.fileno()), str(os.getpid())],
                # With its own copy of the lock, it holds the NPU until it is gone, even if we go first.
                pass_fds=[theirs.fileno()] + ([] if npu_lock is None else [npu_lock]),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,  # runtimes print prompts
                stderr=subprocess.DEVNULL,
                env={**NO_SPINNING, **os.environ},
                process_group=0,
            ).result()

    @property
    def alive(self) -> bool:
        return not self._killed and self._process.poll() is None

    def ask(self, request: wire.Request[R], abandoned: Callable[[], bool]) -> R:
        """A child that crashes, hangs, fails or is cancelled has exited by the time this raises."""
        reply = self._thread.submit(self._exchange, request)
        stall_seconds = STALL_SECONDS if self.model.memory_mb else SERVER_STALL_SECONDS
        progress = Progress(stall_seconds, work_allowance(request))
        try:
            while not wait([reply], WATCH_SECONDS).done:
                if abandoned() and not wait([reply], GRACE_SECONDS).done:
                    raise Cancelled("cancelled")
                if progress.hung(time.monotonic(), self._cpu_seconds(), self._halted):
                    raise ModelFailed(f"{self.model.name} hung and was ended")
            return reply.result()
        except OSError:
            self.kill()
            raise ModelFailed(f"{self.model.name} {_fate(self._process.returncode)}") from None
        except (Cancelled, ModelFailed):
            self.kill()
            raise

    def set_halted(self, halted: bool) -> None:
        if halted != self._halted:
            self._halted = halted
            self._signal(signal.SIGSTOP if halted else signal.SIGCONT)

    def kill(self) -> None:
        """One that is stuck in a driver cannot exit. It keeps the NPU's lock, so nothing loads beside it."""
        if not self._killed:
            self._killed = True
            self._signal(signal.SIGKILL)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(EXIT_SECONDS)

    def close(self) -> None:
        self.kill()
        self._connection.shutdown(socket.SHUT_RDWR)
        self._thread.shutdown()
        self._connection.close()
        if self._npu_lock is not None:
            os.close(self._npu_lock)

    def _exchange(self, request: wire.Request[R]) -> R:
        wire.send(self._connection, request)
        try:
            return wire.receive_reply(self._connection, request)
        except ConnectionError:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)  # to learn how it ended
            raise

    def _signal(self, number: int) -> None:
        if self._process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, number)

    def _cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Progress:
    """Tells a hang from slow work by CPU time, which a loaded machine and a halt do not use up."""

    def __init__(self, stall_seconds: float, work_seconds: float) -> None:
        self._stall_seconds = stall_seconds
        self._work_left = work_seconds
        self._last: tuple[float, float] | None = None
        self._stalled = self._cpu_in_stall = 0.0

    def hung(self, now: float, cpu_seconds: float, halted: bool) -> bool:
        (then, cpu_then), self._last = self._last or (now, cpu_seconds), (now, cpu_seconds)
        if halted:
            return False
        elapsed = min(now - then, 1)  # any more, and the arbiter itself was suspended
        self._work_left -= min(cpu_seconds - cpu_then, elapsed)
        self._stalled += elapsed
        self._cpu_in_stall += cpu_seconds - cpu_then
        if self._cpu_in_stall >= PROGRESS_CPU_SECONDS:
            self._stalled = self._cpu_in_stall = 0
        return self._stalled > self._stall_seconds or self._work_left < 0


def work_allowance(request: wire.Request[Any]) -> float:
    """Seconds of work after which a model is going round in circles: some ten times the board's need."""
    if isinstance(request, CompleteAll):
        return sum(map(work_allowance, request.requests), WORK_SECONDS)
    if isinstance(request, ReadPicture | DescribePicture):
        return PICTURE_SECONDS
    if isinstance(request, Complete):
        return WORK_SECONDS + len(request.system + request.prompt) / 5 + 3 * request.max_tokens
    return WORK_SECONDS


def _fate(status: int | None) -> str:
    if status is None:
        return "is stuck in the kernel"
    if status == -signal.SIGKILL:
        return "was killed, perhaps for lack of memory"
    return f"crashed ({signal.strsignal(-status) if status < 0 else f'exit status {status}'})"

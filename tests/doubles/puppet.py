"""An engine that does what its prompt, or its audio read as text, tells it to. It answers with its name."""

import fcntl
import os
import sys
import time
from pathlib import Path

from aime_appliance.errors import ContextOverflow, ModelFailed
from aime_appliance.protocol.models import Complete, Completion
from aime_appliance.protocol.speech import Recognition, Word
from tests.doubles.rock5 import caps_mhz


class Puppet:
    def __init__(self, location, settings):
        self.name, self.settings = location.name, settings
        with Path(settings.home, "loads").open("a") as loads:
            print(self.name, os.getpid(), file=loads)
        if Path(settings.home, f"broken-{self.name}").exists():
            raise ValueError("bad magic number")
        if self.name.startswith("npu"):
            self.device = Path(settings.sysroot, "npu-device").open("a")  # noqa: SIM115
            try:
                fcntl.flock(self.device, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                Path(settings.sysroot, "two-models-on-the-npu").touch()

    def __call__(self, request):
        text = request.prompt if isinstance(request, Complete) else request.audio[:99].rstrip(b"\0").decode()
        order, _, argument = text.partition(" ")
        said = getattr(self, order, self.echo)(argument)
        if isinstance(request, Complete):
            return Completion(str(said), len(text), request.max_tokens, False, self.name)
        return Recognition([Word(str(said), 0, 1)], self.name)

    def echo(self, text):
        return text

    def pid(self, _):
        return os.getpid()

    def caps(self, _):
        return caps_mhz(self.settings.sysroot)

    def cores(self, _):
        return sorted(os.sched_getaffinity(0))

    def sleep(self, seconds):
        time.sleep(float(seconds))

    def until(self, name):
        """Work slowly but surely, until the home has a file of this name."""
        Path(self.settings.home, f"started-{name}").touch()
        while not Path(self.settings.home, name).exists():
            sum(range(200_000))
            time.sleep(0.01)
        return os.getpid()

    def chatter(self, text):
        print(text, flush=True)
        print(text, file=sys.stderr, flush=True)
        raise ValueError(text)

    def crash(self, _):
        os.abort()

    def crash_on_npu(self, text):
        return self.crash(text) if self.name.startswith("npu") else text

    def hang(self, _):
        time.sleep(10**6)

    def spin(self, _):
        while True:
            pass

    def fail(self, _):
        raise ModelFailed("the runtime returned -1")

    def overflow(self, _):
        raise ContextOverflow("the prompt does not fit")

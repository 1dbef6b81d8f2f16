"""An arbiter over puppets, driven through its socket."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from aime_appliance.config import Settings
from aime_appliance.errors import Unavailable
from aime_appliance.protocol import wire
from aime_appliance.protocol.arbiter import GetArbiterStatus
from aime_appliance.protocol.models import Complete
from aime_appliance.protocol.speech import Recognise, RecogniseAs
from tests.support import ROOT, wait_until


def llm(order, priority="import"):
    return Complete("", order, 0, priority=priority)


def parakeet(order, priority="import", size=0):
    return Recognise(order.encode().ljust(size, b"\0"), priority=priority)


def whisper(order, priority="import", clip_seconds=3600):
    return RecogniseAs(order.encode(), "en", clip_seconds=clip_seconds, priority=priority)


def state_of(pid):
    """R, S, T for stopped and so on, or None once it has exited."""
    with suppress(OSError):
        state = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
        return None if state in "ZX" else state
    return None


class Rig:
    def __init__(self, home, process):
        self.home, self.process = home, process
        self.settings = Settings(home=str(home))
        self.threads = ThreadPoolExecutor(16)

    def ask(self, request, abandoned=lambda: False):
        return wire.call(self.settings, "arbiter", request, abandoned=abandoned)

    def submit(self, request, abandoned=lambda: False):
        return self.threads.submit(self.ask, request, abandoned)

    def occupy(self, request=llm, name="go", abandoned=lambda: False):
        """A request that is under way until `release`."""
        reply = self.submit(request(f"until {name}"), abandoned)
        wait_until((self.home / f"started-{name}").exists)
        return reply

    def release(self, name="go"):
        (self.home / name).touch()

    def status(self):
        return self.ask(GetArbiterStatus())

    def resident(self):
        return sorted(model.name for model in self.status().models)

    def loads(self):
        return [line.split()[0] for line in (self.home / "loads").read_text().splitlines()]

    def newest_child(self):
        return int((self.home / "loads").read_text().split()[-1])

    def log(self):
        return (self.home / "log").read_text()

    def ready(self):
        assert self.process.poll() is None, self.log()
        with suppress(Unavailable):
            return self.status()
        return None


@contextmanager
def arbiter(home, board=None, limits=None, **settings):
    home.mkdir(exist_ok=True)
    settings |= {"home": home, "sysroot": board.root} if board else {"home": home}
    variables = {name: value for name, value in os.environ.items() if not name.startswith("AIME_")}
    variables |= {f"AIME_{name.upper()}": str(value) for name, value in settings.items()}
    variables["LIMITS"] = json.dumps(limits or {})
    command = [sys.executable, "-m", "tests.doubles.puppet_arbiter"]
    with (home / "log").open("w") as log:
        rig = Rig(home, subprocess.Popen(command, cwd=ROOT, env=variables, stdout=log, stderr=log))
    try:
        wait_until(rig.ready)
        yield rig
    finally:
        rig.process.terminate()
        rig.process.wait()
        rig.threads.shutdown()

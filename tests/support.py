"""Ways to drive Aime from outside, as a user or systemd would."""

import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from aime_appliance import config
from aime_appliance.errors import Unavailable
from aime_appliance.protocol import wire

ROOT = Path(__file__).parent.parent
AIME = str(Path(sys.executable).with_name("aime"))


def aime(*arguments, **options):
    return subprocess.run([AIME, *map(str, arguments)], capture_output=True, text=True, **options)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result


def answers(service):
    try:
        wire.call(config.load(), service, wire.Ping())
    except Unavailable:
        return False
    return True


@contextmanager
def running(service, module=None):
    """A service in its own process. `module` names a stand-in, such as `tests.doubles.arbiter`."""
    process = subprocess.Popen([sys.executable, "-m", module or f"aime_appliance.{service}"], cwd=ROOT)
    try:
        wait_until(lambda: process.poll() is not None or answers(service))
        assert process.poll() is None, f"the {service} did not start"
        yield process
    finally:
        process.terminate()
        process.wait()

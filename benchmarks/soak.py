"""Meetings through the running services, while things go wrong: `python -m benchmarks.soak [COUNT] [SEED]`.

In the first half the disk fills and the date jumps, and the same processes are watched for growth. In the
second half they are also killed. It runs in namespaces of its own, with a small tmpfs as the disk.
"""

import os
import random
import re
import signal
import socket
import struct
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from aime_appliance import config
from aime_appliance.errors import Unavailable
from aime_appliance.library.items import Library
from aime_appliance.library.phones import Phones
from aime_appliance.library.recording import Recording
from aime_appliance.sources.recording import follow
from tests.doubles import llm
from tests.recorder.rig import RATE, status, words, write_wav
from tests.support import ROOT, answers, wait_until
from tests.web.rig import client

SERVICES = ("recorder", "arbiter", "worker", "web")
VICTIMS = (*SERVICES, "worker", "model", "serve")
SPEED = 20
DAY = 86_400
JUMPS = (-3650 * DAY, -DAY, -3600, -2, 0, 3600, 400 * DAY)
PATIENCE = 300
MOST_GROWTH = {"MB": 10, "descriptors": 2, "threads": 2}


class Box:
    """`aime serve`, and the harm that can be done to it."""

    def __init__(self, folder):
        self.disk, self._date, self.log = folder / "disk", folder / "date", folder / "log"
        self.disk.mkdir()
        subprocess.run(
            ["mount", "-t", "tmpfs", "-o", "size=600m,nr_inodes=8k", "soak", self.disk], check=True
        )
        (self.disk / "tmp").mkdir()
        self._shim = folder / "wrong_date.so"
        subprocess.run(["gcc", "-shared", "-fPIC", "-o", self._shim, ROOT / "tests/doubles/wrong_date.c"])
        self._date.write_bytes(bytes(8))
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        os.environ.update(
            AIME_HOME=str(self.disk / "home"),
            AIME_PORT=str(port),
            AIME_MIC=str(write_wav(folder / "room.wav", words(1200))),
            AIME_MIC_SPEED=str(SPEED),
            AIME_KEEP_ITEMS_DAYS="30",  # a jump of the date must not set it off
        )
        self.start()
        self.phone = client(f"http://127.0.0.1:{port}", Phones(config.load()).add("soak"))

    def start(self):
        own = {"LD_PRELOAD": self._shim, "WRONG_DATE": self._date, "TMPDIR": self.disk / "tmp"}
        with self.log.open("ab") as log:
            self.serve = subprocess.Popen(
                [sys.executable, "-m", "tests.doubles.serve", "serve"],
                cwd=ROOT,
                env=os.environ | own | {"OPENBLAS_NUM_THREADS": "1"},
                stdout=subprocess.DEVNULL,
                stderr=log,
            )
        self.wait(lambda: all(map(answers, SERVICES)))

    def wait(self, condition):
        def checked():
            assert self.serve.poll() is None, "aime serve has ended by itself"
            time.sleep(0.05)
            with suppress(httpx.HTTPError, Unavailable):
                return condition()

        return wait_until(checked, PATIENCE)

    def call(self, method, path):
        return self.phone.request(method, path).raise_for_status()

    def recorder(self):
        return self.wait(status)

    def processes(self):
        found = {"serve": [self.serve.pid]}
        for pid in children(self.serve.pid):
            with suppress(OSError, TypeError):  # it is ending
                name = re.search("|".join(SERVICES), Path(f"/proc/{pid}/cmdline").read_text().split("-m")[1])[
                    0
                ]
                found[name] = [pid]
        return found | {"model": [child for pid in found.get("arbiter", []) for child in children(pid)]}

    def kill(self, name, chance):
        if name == "serve":
            self.serve.kill()
            self.serve.wait()
            wait_until(lambda: not any(map(answers, SERVICES)), PATIENCE)
            self.start()
        elif pids := self.processes().get(name):
            with suppress(ProcessLookupError):
                os.kill(chance.choice(pids), signal.SIGKILL)

    def jump(self, seconds):
        with self._date.open("r+b") as file:
            file.write(struct.pack("q", seconds))

    @contextmanager
    def full(self, of_names):
        """A tmpfs still makes folders when it is full, which ext4 does not: so its names can run out too."""
        with TemporaryDirectory(dir=self.disk) as ballast:
            with suppress(OSError), Path(ballast, "bytes").open("wb", buffering=0) as file:
                while True:
                    file.write(bytes(2**22))
            with suppress(OSError):
                for number in count() if of_names else ():
                    Path(ballast, str(number)).touch()
            yield


def children(pid):
    found = []
    for path in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            found += map(int, path.read_text().split())
    return found


def meeting(box, chance, harms, done):
    """Its id, and the seconds that the recorder was seen to have."""
    box.wait(lambda: not box.recorder().open)
    number = box.wait(lambda: box.call("POST", "/api/record/start").json()["id"])
    length = chance.uniform(5, 25)
    box.wait(lambda: box.recorder().seconds >= length)
    promised = box.call("POST", "/api/record/mark").json()["seconds"] - SPEED  # all but the last real second
    harm, after_stop = chance.choice(harms), chance.random() < 0.5

    def stop():
        return box.wait(lambda: box.call("POST", "/api/record/stop")).json()

    if after_stop:
        promised = stop()["seconds"]
        time.sleep(chance.uniform(0, 1))
    done[harm] += 1
    if harm == "jump":
        box.jump(chance.choice(JUMPS))
    elif harm == "kill":
        done[victim := chance.choice(VICTIMS)] += 1
        box.kill(victim, chance)
    elif harm == "full":
        with box.full(of_names=chance.random() < 0.5):
            if "kill" in harms:
                done[victim := chance.choice(SERVICES)] += 1
                box.kill(victim, chance)
            time.sleep(chance.uniform(1, 5))
    stop()
    for path in ("/", f"/items/{number}", "/api/search?q=budget", "/api/status"):
        box.wait(lambda: box.call("GET", path))  # noqa: B023
    return number, max(promised, length)


def at_rest(box, library):
    def idle():
        now = box.call("GET", "/api/status").json()
        return not (now["down"] or now["jobs"] or now["recorder"]["open"])

    with suppress(AssertionError):  # what is stuck is named in the end
        box.wait(idle)
        box.wait(lambda: not any(Recording(item).blocks.exists() for item in library))
    time.sleep(3)


def usage(box):
    def of(pid):
        fields = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
        return Counter(
            MB=int(fields["RssAnon"].split()[0]) // 1024,
            descriptors=len(list(Path(f"/proc/{pid}/fd").iterdir())),
            threads=int(fields["Threads"]),
        )

    return {name: sum(map(of, pids), Counter()) for name, pids in box.processes().items()}


def faults_of(library, number, promised):
    if number not in library.ids():
        return ["is lost"]
    item = library[number]
    if item.status.state != "done":
        return [f"is {item.status.state}: {item.status.failure}"]
    seconds = sum(map(len, follow(item))) / RATE
    minutes, heard = item.minutes.read(), item.transcript.read().passages[-1].end
    sound = min([seconds, *(gap.start for gap in minutes.gaps if gap.end >= seconds - 5)])
    found = {
        f"has {seconds} of {promised} s": seconds < promised - 0.2,
        f"is transcribed to {heard} of {seconds} s": heard < sound - 4,
        "has empty minutes": not minutes.overview,
        f"has gaps in its analysis: {minutes.gaps}": len(minutes.gaps) > len(Recording(item).gaps),
    }
    return [fault for fault, is_there in found.items() if is_there]


def leftovers(box):
    patterns = ("tmp/*", "**/*draft*", "**/scratch/*", "**/attempt.json", "**/notes.json", "**/*.blocks")
    return [path.relative_to(box.disk) for pattern in patterns for path in box.disk.glob(pattern)]


def soak(box, total, chance):
    library, promises, done, usages = Library(config.load()), {}, Counter(), []
    for index in range(1, total + 1):
        harms = ["none"] * 5 + ["jump"] * 4 + ["full"] + ["kill"] * 6 * (index > total // 2)
        number, promises[number] = meeting(box, chance, harms, done)
        if index in (total // 5, total // 2):
            at_rest(box, library)
            usages.append(usage(box))
        print(f"meeting {index}", end="\r", file=sys.stderr)
    at_rest(box, library)
    print(f"{len(promises)} meetings, {sum(item.status.seconds or 0 for item in library) / 60:.0f} min")
    print(", ".join(f"{harm} {times}" for harm, times in done.most_common()))
    faults = [f"item {n} {fault}" for n in promises for fault in faults_of(library, n, promises[n])]
    faults += [f"item {n} was not asked for" for n in library.ids() if n not in promises]
    faults += [f"{path} is left over" for path in leftovers(box)]
    faults += [
        line for line in set(box.log.read_text().splitlines()) if re.search("internal|Traceback", line)
    ]
    early, late = usages
    for name in late:
        print(f"{name:9}", ", ".join(f"{early[name][key]} → {late[name][key]} {key}" for key in MOST_GROWTH))
        faults += [
            f"{name}: more {k}" for k, most in MOST_GROWTH.items() if late[name][k] - early[name][k] > most
        ]
    return faults


def main(total="200", seed="1"):
    with TemporaryDirectory() as folder, llm.serving() as server:
        os.environ.update(AIME_LLM_URL=server.url, AIME_LLM_MODEL="mock")
        box = Box(Path(folder))
        try:
            faults = soak(box, int(total), random.Random(int(seed)))
        finally:
            box.serve.terminate()
            box.serve.wait()
            logged = Counter(re.sub(r"\d+", "N", line[24:]) for line in box.log.read_text().splitlines())
            print(*(f"logged {times:4}: {line}" for line, times in logged.most_common(30)), sep="\n")
            subprocess.run(["umount", "--lazy", box.disk], check=True)
    print(*faults, f"{len(faults)} faults", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    if "SOAK_INSIDE" not in os.environ:
        os.environ["SOAK_INSIDE"] = "1"
        os.execvp("unshare", ["unshare", "--map-root-user", "--mount", *sys.orig_argv])
    sys.exit(main(*sys.argv[1:]))

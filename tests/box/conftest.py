"""A box in a folder. The scripts find only harmless tools and stand-ins on their PATH."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT

HARMLESS = """
    awk bash cat chmod cmp cut dirname dtc find flock git grep gzip head install ln mkdir mktemp mv readlink
    realpath rm rsync sed sha256sum sort stat tar timeout touch tr uname wc
"""
STAND_INS = """
    apt-get chgrp chown dnsmasq dpkg-query getent groupdel id journalctl nmcli python3 runuser sleep sync
    systemctl systemd-sysusers systemd-tmpfiles u-boot-update udevadm userdel usermod
"""


class Box:
    def __init__(self, folder):
        self.root, self.state, self.checkout, tools = (
            folder / name for name in ("root", "state", "my aime", "bin")
        )
        self.home = self.root / "var/lib/aime"
        self.current = self.root / "opt/aime/current"
        for made in (self.root / "run/systemd/system", self.state, tools):
            made.mkdir(parents=True)
        for name in HARMLESS.split():
            (tools / name).symlink_to(shutil.which(name))
        for name in STAND_INS.split():
            (tools / name).symlink_to(ROOT / "tests/box/stand-in")
        for name in ("overlays", "scripts", "systemd"):
            shutil.copytree(ROOT / name, self.checkout / name)
        for name in (
            "aime_appliance/__init__.py",
            "docs/box.md",
            "LICENSE",
            "README.md",
            "pyproject.toml",
            "setup.cfg",
        ):
            write(self.checkout / name)
        self.environment = {
            "PATH": tools,
            "AIME_BOX_ROOT": self.root,
            "STATE": self.state,
            "REAL": Path(sys.executable).parent,
            "SUDO_USER": "anna",
        }

    def run(self, script, *arguments, status=0):
        """Its output. `calls` then lists what it asked of the system."""
        self.steer(calls="")
        done = subprocess.run(
            [self.checkout / "scripts" / script, *arguments],
            env=self.environment,
            cwd=self.state,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == status, done.stdout
        return done.stdout

    def steer(self, **files):
        for name, text in files.items():
            write(self.state / name.replace("_", "-"), text)

    def put(self, path, text=""):
        return write(self.root / path, text)

    def calls(self, beginning=""):
        return [
            call for call in (self.state / "calls").read_text().splitlines() if call.startswith(beginning)
        ]

    def files(self):
        return {
            str(path.relative_to(self.root)): path.readlink() if path.is_symlink() else path.read_bytes()
            for path in self.root.rglob("*")
            if path.is_symlink() or path.is_file()
        }


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.fixture
def box(tmp_path, monkeypatch):
    box = Box(tmp_path)
    monkeypatch.setenv("AIME_HOME", str(box.home))
    return box


@pytest.fixture
def installed(box):
    box.run("install")
    return box

"""The set-up scripts, in a copy of the checkout, with stand-ins for apt and Python."""

import os
import pty
import shutil
import subprocess

import pytest

from tests.support import AIME, ROOT

STAND_INS = {
    "dpkg-query": "[[ -e $BIN/installed ]] && echo installed",
    "sudo": 'while [[ $1 == -* ]]; do shift; done; exec "$@"',
    "apt-get": '[[ $1 == --simulate ]] && exec echo "${PLAN:-}"; echo "apt-get $*" >>"$BIN/log"',
    "python3": """
case "$*" in
-c*) ;;
*venv\\ --clear*) echo venv >>"$BIN/log"; mkdir -p "$4/bin"; cp "$0" "$4/bin/python" ;;
*pip\\ install*)
    echo pip | tee -a "$BIN/log"
    printf '#!/bin/sh\\necho "$PWD" "$@"; cat' >"${0%/*}/aime"; chmod +x "${0%/*}/aime"
    [[ -z ${PIP_FAILS:-} ]] ;;
esac""",
}


class Checkout:
    def __init__(self, folder):
        self.root, self.bin, self.elsewhere = folder / "my checkout", folder / "bin", folder
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        shutil.copy(ROOT / "setup.cfg", self.root)
        self.bin.mkdir()
        for name, program in STAND_INS.items():
            (self.bin / name).write_text(f"#!/bin/bash\n{program}\n")
            (self.bin / name).chmod(0o755)
        self.variables = os.environ | {"PATH": f"{self.bin}:{os.environ['PATH']}", "BIN": str(self.bin)}

    def run(self, *arguments, **variables):
        command = [self.root / "scripts/aime", *arguments]
        options = {"cwd": self.elsewhere, "env": self.variables | variables, "input": "piped"}
        return subprocess.run(command, capture_output=True, text=True, **options)

    def steps(self):
        """What was done since the last look."""
        log = self.bin / "log"
        lines = log.read_text().splitlines() if log.exists() else []
        log.write_text("")
        return [line.split()[-1] for line in lines]


@pytest.fixture
def checkout(tmp_path, no_models):
    return Checkout(tmp_path)


def test_set_up_happens_once_and_keeps_out_of_stdin_and_stdout(checkout):
    first = checkout.run("process", "a b.wav")
    assert first.stdout == f"{checkout.elsewhere} process a b.wav\npiped"
    assert first.stderr.startswith("Set-up needs these Debian packages: libgomp1")
    assert checkout.steps() == ["update", "libgomp1", "venv", "pip"]
    assert (checkout.run().stderr, checkout.steps()) == ("", [])


def test_new_requirements_are_added_and_a_moved_checkout_starts_again(checkout):
    (checkout.bin / "installed").touch()
    checkout.run()
    (checkout.root / "setup.cfg").write_text("[metadata]")
    checkout.run()
    checkout.root = checkout.root.rename(checkout.elsewhere / "moved")
    checkout.run()
    assert checkout.steps() == ["venv", "pip", "pip", "venv", "pip"]


def test_a_failed_set_up_is_taken_up_again(checkout):
    (checkout.bin / "installed").touch()
    assert checkout.run(PIP_FAILS="1").returncode == 1
    assert checkout.run().returncode == 0
    assert checkout.steps() == ["venv", "pip", "pip"]


def test_systemd_is_never_upgraded(checkout):
    result = checkout.run(PLAN="Inst systemd [252.36-1] (252.39-1 Debian:12 [amd64])")
    assert (result.returncode, checkout.steps()) == (1, ["update"])
    assert "would upgrade systemd" in result.stderr


def test_with_a_terminal_it_asks_first(checkout):
    ours, theirs = pty.openpty()
    os.write(ours, b"n\n")
    command = ["setsid", "--ctty", "--wait", checkout.root / "scripts/aime"]
    assert subprocess.call(command, stdin=theirs, stderr=theirs, env=checkout.variables) == 1
    assert checkout.steps() == []
    os.close(ours)
    os.close(theirs)


def test_fetch_npu_puts_the_library_in_place_and_keeps_the_old_one(checkout, no_models, tmp_path):
    fetched, library = no_models / "rockchip-runtime/librknnrt.so", tmp_path / "usr/lib/librknnrt.so"
    for path, text in (fetched, "new"), (library, "old"):
        path.parent.mkdir(parents=True)
        path.write_text(text)
    variables = checkout.variables | {"AIME": AIME, "AIME_SYSROOT": str(tmp_path)}
    for _ in range(2):
        subprocess.run([ROOT / "scripts/fetch-npu"], env=variables, check=True)
    assert [path.read_text() for path in sorted(library.parent.iterdir())] == ["new", "old"]

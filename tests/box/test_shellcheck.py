import re
import subprocess

from tests.support import ROOT


def is_shell(path):
    with path.open("rb") as file:
        return re.match(rb"#!.*\b(ba)?sh\b|# shellcheck", file.readline(100))


def test_every_shell_script_is_clean():
    paths = (path for folder in (".ci", "scripts", "tests") for path in (ROOT / folder).rglob("*"))
    scripts = [path for path in paths if path.is_file() and is_shell(path)]
    assert ROOT / "scripts/install" in scripts
    command = ["shellcheck", "--external-sources", "--source-path=SCRIPTDIR", *scripts]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")

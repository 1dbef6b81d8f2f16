"""Nothing leaves: all works with loopback alone, and no process tries for anything else."""

import os
import re
import subprocess
import sys

import pytest

from tests.documents.press import HARBOUR, ORCHARD, Press
from tests.support import ROOT
from tests.web.rig import conversation

CUT_OFF = ["unshare", "--map-root-user", "--net"]
TRACED = ["strace", "-fqq", "--seccomp-bpf", "-esignal=none", "-etrace=connect,sendto,sendmsg,sendmmsg"]
_ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\)[^}]*?"([^"]+)"')


@pytest.fixture
def attempts(tmp_path):
    """Runs Python cut off, and gives the addresses that it and its children tried."""
    if subprocess.run([*CUT_OFF, "true"]).returncode:
        pytest.skip("this user may not make a network namespace")

    def run(*arguments):
        trace = tmp_path / "trace"
        direct = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        command = [*CUT_OFF, *TRACED, "-o", trace, sys.executable, *arguments]
        subprocess.run(command, cwd=ROOT, env=direct, check=True)
        return {(host, int(port)) for port, host in _ADDRESS.findall(trace.read_text())}

    return run


@pytest.fixture
def pdf(tmp_path):
    Press().sheet(HARBOUR, ORCHARD).output(tmp_path / "news.pdf")
    return tmp_path / "news.pdf"


def elsewhere(tried):
    """A name server on loopback would pass the question on."""
    return {(host, port) for host, port in tried if host != "127.0.0.1" or port == 53}


def test_an_attempt_would_be_seen(attempts):
    """To a socket of its own, in its own namespace."""
    child = (
        "import fcntl, socket, struct; s = socket.socket(type=socket.SOCK_DGRAM);"
        "fcntl.ioctl(s, 0x8914, struct.pack('16sH22x', b'lo', 1));"
        "s.bind(('127.0.0.2', 4000)); s.sendto(b'', s.getsockname())"
    )
    tried = attempts("-c", f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])")
    assert elsewhere(tried) == {("127.0.0.2", 4000)}


def test_the_main_job_and_the_page_need_no_network_and_try_none(attempts, tmp_path, pdf):
    tried = attempts("-m", "tests.whole.tour", conversation(tmp_path / "room.wav"), pdf)
    assert tried
    assert not elsewhere(tried)


@pytest.mark.skipif("REAL_MODELS_OFFLINE" not in os.environ, reason="takes minutes: set REAL_MODELS_OFFLINE")
@pytest.mark.models
@pytest.mark.timeout(1800)
def test_nor_do_the_libraries_of_the_real_models(attempts, pdf, monkeypatch):
    monkeypatch.setenv("AIME_LLM", "smollm2-135m")
    tried = attempts("-m", "tests.whole.tour", ROOT / "samples/meeting.ogg", pdf)
    assert tried
    assert not elsewhere(tried)

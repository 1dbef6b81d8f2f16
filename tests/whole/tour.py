"""The main job and the page, in a network namespace of their own: `python -m tests.whole.tour FILE...`.

The first file is the room. Without AIME_LLM, the models are stand-ins.
"""

import fcntl
import os
import re
import socket
import struct
import subprocess
import sys
from contextlib import ExitStack

from tests.doubles import llm
from tests.support import ROOT, aime, wait_until
from tests.web.rig import paired

SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def tour(phone, paths):
    def get(path):
        return phone.get(path).raise_for_status()

    number = phone.post("/api/record/start").json()["id"]
    wait_until(lambda: get("/api/status").json()["recorder"]["seconds"] > 20, 200)
    phone.post("/api/record/stop").raise_for_status()
    for path in paths:
        run = aime("process", path)
        assert run.returncode in (0, 3), run.stderr
    wait_until(lambda: get(f"/api/items/{number}").json()["state"] == "done", 200)
    if "AIME_LLM" in os.environ:  # a language that only Whisper knows
        aime("transcribe", ROOT / "aime_appliance/cli/probe/clip.ogg", "--language", "tr", check=True)
    for path in ("audio", "minutes.pdf", "minutes.docx"):
        get(f"/api/items/{number}/{path}")
    phone.post("/api/ask", json={"question": "What about the budget?"}).raise_for_status()
    for page in ("/", "/library", "/library?q=budget", "/todos", "/box", f"/items/{number}"):
        html = get(page).text
        assert not re.search(r"""(?:src|href|action)=["']?(?:\w+:)?//""", html), f"{page} points outside"
        for asset in re.findall(r'"(/static/[^"]+)"', html):
            get(asset)


def main(room, *paths):
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    os.environ.update(AIME_MIC=room, AIME_MIC_SPEED="20", AIME_PORT="0")
    with ExitStack() as stack:
        command = [sys.executable, "-c", "from aime_appliance.cli.main import main; main()"]
        if "AIME_LLM" not in os.environ:
            os.environ["AIME_LLM_URL"] = stack.enter_context(llm.serving()).url
            command = [sys.executable, "-m", "tests.doubles.serve"]
        serve = stack.enter_context(subprocess.Popen([*command, "serve"], stdout=subprocess.PIPE, text=True))
        stack.callback(serve.terminate)
        tour(paired(serve.stdout.readline().split()[-1]), paths)


if __name__ == "__main__":
    main(*sys.argv[1:])

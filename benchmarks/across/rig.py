"""What the benchmarks of judgement share: sources as Aime reads them, and the LLM at AIME_LLM_URL."""

import hashlib
import json
import os
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import msgspec

from aime_appliance import config
from aime_appliance.analysis.across.model import Model
from aime_appliance.engines.lan import LanServer
from aime_appliance.library.items import Library
from aime_appliance.protocol.models import Completion

KEPT = Path(__file__).parents[2] / ".cache/across"
os.environ["AIME_HOME"] = str(KEPT / "home")
spent = Counter()


@cache
def transcript(path):
    library = Library(config.load())
    if not any(item.origin.name == path.name and item.status.state == "done" for item in library):
        command = [Path(sys.executable).with_name("aime"), "transcribe", path]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return next(item for item in library if item.origin.name == path.name).transcript.read()


def quoted(transcript, spans):
    return " / ".join(transcript.passages[span.passage].text[span.first : span.last] for span in spans)


def model():
    """Replies are kept by prompt: remove .cache/across before measuring another model."""
    server = LanServer(Path(), config.load())

    def ask(request):
        kept = KEPT / f"{hashlib.sha256(msgspec.json.encode(request)).hexdigest()}.json"
        if not kept.exists():
            KEPT.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(msgspec.json.encode(server(request)))
        reply = Completion(**json.loads(kept.read_bytes()))
        spent.update(calls=1, read=reply.prompt_tokens, written=reply.generated_tokens)
        if os.environ.get("VERBOSE"):
            print(f"    {request.prompt.rpartition(chr(10))[0]!r} -> {reply.text!r}")
        return reply

    return Model(ask)


def cost():
    seconds = spent["read"] / 55 + spent["written"] / 5
    return f"{spent['calls']} calls, {spent['read']} tokens read, {spent['written']} written: {seconds:.0f} board seconds"

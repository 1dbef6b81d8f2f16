"""What the benchmarks of judgement share: sources as Aime reads them, and the LLM at AIME_LLM_URL."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from aime_appliance import config
from aime_appliance.analysis.across.model import Model
from aime_appliance.library.items import Library
from benchmarks import replies

os.environ["AIME_HOME"] = str(Path(__file__).parents[2] / ".cache/across/home")
spent = []


@cache
def transcript(path):
    library = Library(config.load())
    if not any(item.origin.name == path.name and item.status.state == "done" for item in library):
        command = [Path(sys.executable).with_name("aime"), "transcribe", path]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return next(item for item in library if item.origin.name == path.name).transcript.read()


def quoted(transcript, spans):
    return " / ".join(transcript.passages[span.passage].text[span.first : span.last] for span in spans)


def _ask(request):
    spent.append(reply := replies.ask(request))
    if os.environ.get("VERBOSE"):
        print(f"    {request.prompt!r} -> {reply.text!r}")
    return reply


def model():
    return Model(_ask)


def cost():
    read = sum(reply.prompt_tokens for reply in spent)
    return (
        f"{len(spent)} calls, {read} tokens read, {sum(map(replies.board_seconds, spent)):.0f} board seconds"
    )

"""The LLM at AIME_LLM_URL, with replies kept by prompt. Remove .cache/replies for another model."""

import hashlib
from functools import cache
from pathlib import Path

import msgspec

from aime_appliance import config
from aime_appliance.analysis.documents import report
from aime_appliance.engines.lan import LanServer
from aime_appliance.protocol.models import Completion

KEPT = Path(__file__).parents[1] / ".cache/replies"


@cache
def _server():
    return LanServer(Path(), config.load())


def ask(request):
    kept = KEPT / hashlib.sha256(msgspec.json.encode(request)).hexdigest()
    if not kept.exists():
        KEPT.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(msgspec.json.encode(_server()(request)))
    return msgspec.json.decode(kept.read_bytes(), type=Completion)


def board_seconds(spent):
    """Of a completion, or of an item's statistics."""
    return report.board_seconds(spent.prompt_tokens, spent.generated_tokens)

"""Two things that Ollama does without a word: it relays some models' prompts online, and cuts long ones."""

import msgspec
from msgspec import Struct

from aime_appliance.engines import chat
from aime_appliance.protocol.models import Complete

FINGERPRINT = b"fp_ollama"  # in each of its replies
TAGS = "/api/tags"  # its own list of models, beside /v1
CLOUD_ENDINGS = (":cloud", "-cloud")


class Tag(Struct):
    name: str
    remote_host: str | None = None


class Tags(Struct):
    models: list[Tag]


def runs_online(model: str, tags: bytes = b"") -> bool:
    """A cloud model's copy may have any name, so only the answer from TAGS gives that one away."""
    try:
        listed = msgspec.json.decode(tags, type=Tags).models
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):  # another kind of server
        listed = []
    relayed = {_short(tag.name) for tag in listed if tag.remote_host}
    return model.lower().endswith(CLOUD_ENDINGS) or _short(model) in relayed


def may_be_cut(request: Complete, counted: int) -> bool:
    """Older versions cut to the context, newer ones to half of it and a few tokens."""
    near_a_usual_size = (counted + 1) % 256 <= 8
    return near_a_usual_size or chat.estimated_tokens(request.system + request.prompt) > 1.25 * counted


def _short(model: str) -> str:
    return model.lower().removesuffix(":latest").removeprefix("registry.ollama.ai/").removeprefix("library/")

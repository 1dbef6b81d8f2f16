"""What the LLM engines share: OpenAI's chat format, and keeping a meeting's text apart from its markup."""

import base64
import re
from typing import Any

import msgspec
from msgspec import Struct

from aime_appliance.errors import AimeError, ContextOverflow, ModelFailed
from aime_appliance.protocol.models import Complete, Completion
from aime_appliance.protocol.sight import DescribePicture

CONTROL_TOKEN = re.compile(
    r"<(?=[|｜][^<>\s]+[|｜]>|/?(?:think|tool_call|tool_response|s)>|(?:start|end)_of_\w+>|(?:bos|eos|pad)>)"
)
THOUGHTS = re.compile(r"\A(?:\s*<think>.*?(?:</think>|\Z)|.*?</think>)", re.DOTALL)
TOO_LONG = re.compile(
    r"context[ _](?:size|length|window)|max(?:imum)?[ _]model[ _]len|too many tokens|>= n_ctx", re.I
)
# Without this in the system prompt, SmolLM3's template adds today's date, which then turns up in minutes.
NO_PREAMBLE = "/system_override"
BYTES_A_TOKEN = 4  # for a server that does not count


class Message(Struct):
    content: str | None = None


class Choice(Struct):
    message: Message
    finish_reason: str | None = None


class Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Reply(Struct):
    choices: list[Choice]
    usage: Usage | None = None
    model: str | None = None


def as_text(text: str) -> str:
    """Break up what a tokenizer would take for the end of a turn, or C for the end of the string."""
    return CONTROL_TOKEN.sub("< ", text.replace("\0", " "))


def without_thoughts(text: str) -> str:
    return THOUGHTS.sub("", text).strip()


def without_preamble(request: Complete) -> Complete:
    return msgspec.structs.replace(request, system=f"{request.system} {NO_PREAMBLE}")


def body(request: Complete) -> dict[str, Any]:
    system = [{"role": "system", "content": as_text(request.system)}] if request.system else []
    return {
        "messages": [*system, {"role": "user", "content": _content(request)}],
        "max_tokens": request.max_tokens,
        "temperature": 0,
        "stream": False,
        "chat_template_kwargs": {"enable_thinking": False},
    }


def _content(request: Complete) -> object:
    if not isinstance(request, DescribePicture):
        return as_text(request.prompt)
    url = f"data:image/jpeg;base64,{base64.b64encode(request.jpeg).decode()}"
    return [
        {"type": "image_url", "image_url": {"url": url}},
        {"type": "text", "text": as_text(request.prompt)},
    ]


def completion(request: Complete, answer: bytes, fallback_name: str) -> Completion:
    try:
        reply = msgspec.json.decode(answer.decode(errors="replace"), type=Reply)
        choice = reply.choices[0]
    except (msgspec.DecodeError, IndexError, RecursionError):
        raise failure(answer, "the LLM's reply is not a chat completion") from None
    text = choice.message.content or ""
    usage = reply.usage or Usage()
    return Completion(
        without_thoughts(text),
        usage.prompt_tokens or estimated_tokens(request.system + request.prompt),
        usage.completion_tokens or estimated_tokens(text),
        truncated=choice.finish_reason == "length",
        model=(reply.model or fallback_name).rpartition("/")[2][:80],  # llama.cpp gives a path
    )


def estimated_tokens(text: str) -> int:
    return -(-len(text.encode()) // BYTES_A_TOKEN)


def failure(answer: bytes, otherwise: str) -> AimeError:
    """A server's own words are never passed on, as they may quote the prompt."""
    return overflow() if TOO_LONG.search(answer.decode(errors="replace")) else ModelFailed(otherwise)


def overflow() -> ContextOverflow:
    return ContextOverflow("the prompt and its answer do not fit the LLM's context")

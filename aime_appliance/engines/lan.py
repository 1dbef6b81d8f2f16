"""An LLM on a server of the owner's: llama.cpp, Ollama, vLLM or any other with OpenAI's chat API."""

import time
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from pathlib import Path
from typing import overload

import httpx
import msgspec
from msgspec import Struct

from aime_appliance.config import Settings
from aime_appliance.engines import chat, ollama
from aime_appliance.engines.lan_http import Link
from aime_appliance.errors import BadInput, ContextOverflow, LlmUnreachable, ModelFailed
from aime_appliance.protocol.models import Complete, CompleteAll, Completion

ANSWER_TIMEOUT = httpx.Timeout(600, connect=5)
LIST_TIMEOUT = httpx.Timeout(5)
BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE)
REJECTED = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)
PAUSES = (0.5, 1, 2, 4, 8)
LONGEST_PAUSE = 15
FIRST_WIDTH, MAX_WIDTH = 4, 8  # requests at once
# Ollama turns thinking off by the first, llama.cpp and vLLM by the second. Some servers reject either.
EXTRAS = ("reasoning_effort", "chat_template_kwargs")
ADVICE: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: "wants a key: check llm_key",
    HTTPStatus.FORBIDDEN: "wants a key: check llm_key",
    HTTPStatus.NOT_FOUND: "has no such path or model: check llm_url and llm_model",
    HTTPStatus.METHOD_NOT_ALLOWED: "has no such path: check llm_url",
}


class Busy(Exception):
    def __init__(self, response: httpx.Response) -> None:
        self.response = response


class Listed(Struct):
    id: str


class Listing(Struct):
    data: list[Listed]


class LanServer:
    def __init__(self, location: Path, settings: Settings) -> None:
        self._link = Link(settings)
        self._model = settings.llm_model.strip()
        self._reduce_model = settings.llm_reduce_model.strip()
        self._refuse_online_models()
        self._settled = False
        self._width, self._widest = FIRST_WIDTH, MAX_WIDTH
        self._left_out: tuple[str, ...] = ()

    @overload
    def __call__(self, request: Complete) -> Completion: ...
    @overload
    def __call__(self, request: CompleteAll) -> list[Completion | None]: ...
    def __call__(self, request: Complete | CompleteAll) -> Completion | list[Completion | None] | None:
        if not self._settled:
            self._settle_models()
        if isinstance(request, CompleteAll):
            return self._in_rounds(request.requests)
        return self._in_rounds([request], forgiving=False)[0]

    def _settle_models(self) -> None:
        """Before any prompt is sent."""
        tags = self._link.send(
            "GET", self._link.base.removesuffix("/v1") + ollama.TAGS, ANSWER_TIMEOUT
        ).content
        self._refuse_online_models(tags)
        self._model = self._model or self._first_model(tags)
        self._settled = bool(self._model)

    def _refuse_online_models(self, tags: bytes = b"") -> None:
        for setting, name in ("llm_model", self._model), ("llm_reduce_model", self._reduce_model):
            if ollama.runs_online(name, tags):
                raise BadInput(f"{setting} is refused: {name} runs online")

    def _in_rounds(self, requests: list[Complete], forgiving: bool = True) -> list[Completion | None]:
        """Half as many at once after a round that found the server busy, and one more after a clean one."""
        replies: dict[int, Completion | None] = {}
        pauses = iter(PAUSES)
        with ThreadPoolExecutor(MAX_WIDTH) as pool:
            while waiting := [number for number in range(len(requests)) if number not in replies]:
                sent = {
                    number: pool.submit(self._reply, requests[number]) for number in waiting[: self._width]
                }
                busy = None
                for number, future in sent.items():
                    try:
                        replies[number] = future.result()
                    except Busy as refusal:
                        busy = refusal
                    except (ModelFailed, ContextOverflow):
                        if not forgiving:
                            raise
                        replies[number] = None
                self._note_crowding([future.exception() for future in sent.values()])
                if sent.keys() & replies.keys():
                    pauses = iter(PAUSES)
                if busy:
                    self._width = max(len(sent) // 2, 1)
                    self._rest(busy, next(pauses, None))
                elif len(sent) == self._width:
                    self._width = min(self._width + 1, self._widest)
        return [replies[number] for number in range(len(requests))]

    def _note_crowding(self, errors: list[BaseException | None]) -> None:
        """llama.cpp's slots share one context by default, and all fail when together they fill it."""
        if sum(isinstance(error, ContextOverflow) for error in errors) > 1:
            self._width = self._widest = len(errors) // 2

    def _rest(self, busy: Busy, pause: float | None) -> None:
        if pause is None:
            raise self._link.unreachable(f"stays busy (status {busy.response.status_code})")
        asked = busy.response.headers.get("Retry-After", "")
        time.sleep(min(float(asked), LONGEST_PAUSE) if asked.isdecimal() else pause)

    def _model_for(self, request: Complete) -> str:
        return (request.reducing and self._reduce_model) or self._model

    def _reply(self, request: Complete) -> Completion:
        if "smollm3" in self._model_for(request).lower():
            request = chat.without_preamble(request)
        answer = self._answer(request)
        reply = chat.completion(request, answer, self._model_for(request) or "lan-server")
        if ollama.FINGERPRINT in answer and ollama.may_be_cut(request, reply.prompt_tokens):
            # If it was, a longer one counts the same.
            longer = msgspec.structs.replace(request, prompt=request.prompt + " and so on", max_tokens=1)
            if chat.completion(longer, self._answer(longer), "").prompt_tokens == reply.prompt_tokens:
                raise chat.overflow()
        return reply

    def _answer(self, request: Complete) -> bytes:
        body = chat.body(request) | {
            "model": self._model_for(request) or "default",
            "reasoning_effort": "none",
        }
        for count in range(len(self._left_out), len(EXTRAS) + 1):
            sent = {key: body[key] for key in body if key not in EXTRAS[:count]}
            response = self._link.send("POST", f"{self._link.base}/chat/completions", ANSWER_TIMEOUT, sent)
            if response.status_code in BUSY:
                raise Busy(response)
            if response.is_success:
                self._left_out = EXTRAS[:count]
                return response.content
            if response.status_code not in REJECTED or chat.TOO_LONG.search(response.text):
                break
        if 300 <= response.status_code < 400:
            raise self._link.unreachable("redirects elsewhere, and redirects are refused: check llm_url")
        if advice := ADVICE.get(response.status_code):
            raise self._link.unreachable(advice)
        raise chat.failure(response.content, f"the LLM server failed with status {response.status_code}")

    def _first_model(self, tags: bytes) -> str:
        """Ollama and vLLM need a name. Other servers may have no list."""
        try:
            answer = self._link.send("GET", f"{self._link.base}/models", LIST_TIMEOUT)
            listing = msgspec.json.decode(answer.content, type=Listing)
        except (LlmUnreachable, ModelFailed, ValueError):
            return ""
        names = [model.id for model in listing.data if "embed" not in model.id.lower()]
        return next((name for name in names if not ollama.runs_online(name, tags)), "")

"""The LLM on the board's NPU. It is cancelled and unloaded by ending its process."""

import os
import resource
from ctypes import c_void_p
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from aime_appliance.board import machine
from aime_appliance.config import Settings
from aime_appliance.engines import chat, rockchip
from aime_appliance.engines import rkllm_api as api
from aime_appliance.errors import ModelFailed
from aime_appliance.protocol.models import Complete, Completion

SPARE_TOKENS = 16  # the runtime adds a few of its own, and keeps a few back
NPU_CORES = 3


class Markup(NamedTuple):
    end_of_turn: str
    template: str


FAMILIES = [
    Markup(  # Qwen3.5: the empty thought turns thinking off
        "<|im_end|>",
        "<|im_start|>system\n{system}<|im_end|>\n<|im_start|>user\n{prompt}<|im_end|>\n"
        "<|im_start|>assistant\n<think>\n\n</think>\n\n",
    ),
    Markup(  # Gemma 3: it has no system turn, and the runtime itself adds <bos>
        "<end_of_turn>",
        "<start_of_turn>user\n{system}\n\n{prompt}<end_of_turn>\n<start_of_turn>model\n",
    ),
]


@dataclass
class Answer:
    """What the runtime's callbacks have brought during one run."""

    max_tokens: int = 0
    end_of_turn: int | None = None
    content: bytearray = field(default_factory=bytearray)  # not text, as a token may end in mid-character
    tokens: int = 0
    turn_ended: bool = False
    finished: bool = False
    failed: bool = False

    @property
    def whole(self) -> bool:
        return self.turn_ended or self.tokens >= self.max_tokens

    def take(self, state: int, result: api.Result | None) -> int:
        self.failed |= state == api.State.ERROR
        self.finished |= state == api.State.FINISH
        if state not in (api.State.NORMAL, api.State.WAITING) or result is None:
            return api.CARRY_ON
        if self.whole:  # the runtime should have stopped by itself
            return api.PAUSE
        self.tokens += 1
        self.turn_ended = result.token_id == self.end_of_turn
        if state == api.State.NORMAL and not self.turn_ended:
            self.content += result.text or b""
        return api.CARRY_ON


class Rkllm:
    def __init__(self, location: Path, settings: Settings) -> None:
        rockchip.check_driver(settings)
        library = rockchip.rkllm_library(settings)
        self._name = location.stem
        self._context = settings.llm_context
        self._tokenizer, self._markup = _tokenizer_of(location)
        self._answer = Answer()
        os.environ["RKLLM_LOG_LEVEL"] = "0"  # level 2 prints every prompt
        most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))  # each NPU buffer is one
        self._library = api.load(library)
        # The runtime keeps pointers into both.
        self._parameters = _parameters(self._library.rkllm_createDefaultParam(), location, settings)
        self._callbacks = api.Callbacks(api.ResultCallback(self._on_result))
        self._handle = c_void_p()
        if self._library.rkllm_init(self._handle, self._parameters, self._callbacks) or not self._handle:
            raise ModelFailed(
                f"the NPU cannot load {self._name}: the file is damaged or made for less than llm_context, "
                "memory is short, or this user is not in the groups video and render"
            )
        self._must(self._library.rkllm_set_chat_template(self._handle, b"", b"", b""), "take raw prompts")

    def __call__(self, request: Complete) -> Completion:
        system, prompt = chat.as_text(request.system), chat.as_text(request.prompt)
        text = self._markup.template.format(system=system, prompt=prompt)
        prompt_tokens = len(self._tokenizer.encode(text).ids)
        max_tokens = max(request.max_tokens, 1)  # to the runtime, 0 means its default
        if prompt_tokens + max_tokens + SPARE_TOKENS > self._context:
            raise chat.overflow()  # the runtime would forget the start of the prompt instead
        # After a run that was paused or failed, the next would be appended to it.
        self._must(self._library.rkllm_clear_kv_cache(self._handle, 0, None, None), "forget the last prompt")
        answer = self._answer = Answer(max_tokens, self._tokenizer.token_to_id(self._markup.end_of_turn))
        question = api.Input(b"user", False, api.INPUT_PROMPT, text.encode())
        options = api.InferParam(api.INFER_GENERATE, keep_history=0, max_new_tokens=max_tokens)
        status = self._library.rkllm_run(self._handle, question, options, None)
        self._must(status or answer.failed or not (answer.finished or answer.whole), "answer")
        return Completion(
            chat.without_thoughts(answer.content.decode(errors="ignore")),
            prompt_tokens,
            answer.tokens,
            truncated=answer.whole and not answer.turn_ended,
            model=self._name,
        )

    def _on_result(self, result: Any, _userdata: int | None, state: int) -> int:
        return self._answer.take(state, result.contents if result else None)

    def _must(self, failed: int, what: str) -> None:
        if failed:
            raise ModelFailed(f"{self._name} failed to {what} on the NPU")


def _tokenizer_of(location: Path) -> tuple[Tokenizer, Markup]:
    """The runtime cannot count tokens, so the model's own tokenizer lies beside it."""
    path = location.with_name("tokenizer.json")
    if not path.exists():
        raise ModelFailed(f"{path} is missing; it is in the repository of the model's publisher")
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_truncation()
    for markup in FAMILIES:
        if tokenizer.token_to_id(markup.end_of_turn) is not None:
            return tokenizer, markup
    raise ModelFailed(f"{location.name} is neither a Qwen nor a Gemma 3 model")


def _parameters(parameters: api.Param, location: Path, settings: Settings) -> api.Param:
    parameters.model_path = os.fsencode(location)
    parameters.max_context_len = parameters.max_new_tokens = settings.llm_context
    parameters.top_k = 1
    parameters.repeat_penalty = 1.0
    parameters.frequency_penalty = parameters.presence_penalty = 0.0
    parameters.mirostat = 0
    parameters.skip_special_token = True
    parameters.ignore_eos_token = parameters.is_async = False
    cores = set(machine.big_cores(settings))
    cores |= set(range(NPU_CORES - len(cores)))  # it wants a CPU for each NPU core, even if that is an A55
    parameters.extend_param = api.ExtendParam(
        base_domain_id=1,  # RKNN models take the address space of domain 0
        embed_flash=1,
        enabled_cpus_num=len(cores),
        enabled_cpus_mask=sum(1 << core for core in cores),
        n_batch=1,
    )
    return parameters

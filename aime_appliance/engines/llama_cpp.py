"""The built-in LLM: llama.cpp, called inside this process."""

import mmap
import os
import tempfile
from pathlib import Path

import msgspec
import xllamacpp  # type: ignore[import-untyped]

from aime_appliance.config import Settings
from aime_appliance.engines import chat
from aime_appliance.errors import ModelFailed
from aime_appliance.protocol.models import Complete, Completion

HEADER_BYTES = 32 << 20  # a GGUF file starts with its tokenizer and its template
PROJECTOR = "mmproj.gguf"  # in a vision model's folder: the part that looks at the picture
SILENT = -1  # llama.cpp's warnings can quote the prompt


class LlamaCpp:
    def __init__(self, location: Path, settings: Settings) -> None:
        self._name = location.stem
        parameters = _parameters(location, settings)
        # The library cannot start without listening. It gets a socket in a private folder, gone at once.
        with tempfile.TemporaryDirectory(dir="/tmp") as private:
            parameters.hostnames = [f"{private}/unused.sock"]
            try:
                self._server = xllamacpp.Server(parameters)
            except RuntimeError:
                raise ModelFailed(f"llama.cpp cannot load {location}: damaged, or too large") from None
        with location.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as content:
            self._has_preamble = content.find(chat.NO_PREAMBLE.encode(), 0, HEADER_BYTES) >= 0

    def __call__(self, request: Complete) -> Completion:
        if self._has_preamble:
            request = chat.without_preamble(request)
        answers: list[bytes] = []
        self._server.handle_chat_completions(msgspec.json.encode(chat.body(request)), answers.append)
        reply = chat.completion(request, b"".join(answers), self._name)
        if reply.truncated and reply.generated_tokens < request.max_tokens:
            raise chat.overflow()
        return msgspec.structs.replace(reply, model=self._name)


def _parameters(location: Path, settings: Settings) -> xllamacpp.CommonParams:
    parameters = xllamacpp.CommonParams()
    parameters.model.path = str(location)
    if (projector := location.with_name(PROJECTOR)).exists() and location.stem == location.parent.name:
        parameters.mmproj.path = str(projector)
    parameters.n_ctx = settings.llm_context
    # The weights are rearranged for the processor, so a mapped file would hold them a second time.
    parameters.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    parameters.n_parallel = 1
    parameters.ctx_shift = False
    parameters.fit_params = False  # it would shrink the context without a word
    parameters.cache_ram_mib = 0  # by default, up to 8 GB of old prompts
    parameters.n_ctx_checkpoints = 0
    parameters.n_threads_http = 1
    parameters.warmup = False
    parameters.offline = True
    parameters.ui = False
    parameters.verbosity = SILENT
    for cpu in parameters.cpuparams, parameters.cpuparams_batch:
        cpu.n_threads = settings.threads or min(len(os.sched_getaffinity(0)), 8)
    return parameters

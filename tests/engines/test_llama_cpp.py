import gc
import os
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from aime_appliance import config
from aime_appliance.engines import catalogue
from aime_appliance.engines.llama_cpp import LlamaCpp
from aime_appliance.errors import ContextOverflow, ModelFailed
from aime_appliance.protocol.models import Complete
from tests.support import ROOT

pytestmark = pytest.mark.models
QUESTION = Complete(system="Answer briefly.", prompt="What is the capital of France?", max_tokens=20)


def tiny_llm():
    settings = config.Settings(home="", models=os.environ.get("AIME_MODELS", ""), llm_context=256, threads=1)
    return catalogue.location(catalogue.named("smollm2-135m"), settings), settings


@pytest.fixture(scope="module")
def engines():
    """In a list, so that the engine's threads end with this module."""
    held = [LlamaCpp(*tiny_llm())]
    yield held
    held.clear()
    gc.collect()


def test_it_answers_and_always_the_same(engines):
    first = engines[0](QUESTION)
    assert "Paris" in first.text
    assert (first.model, first.truncated) == ("smollm2-135m", False)
    assert 15 < first.prompt_tokens < 40
    assert engines[0](QUESTION) == first


def test_an_answer_that_is_cut_short_says_so(engines):
    completion = engines[0](replace(QUESTION, max_tokens=3))
    assert (completion.truncated, completion.generated_tokens) == (True, 3)


@pytest.mark.parametrize("room", [-10, 2], ids=["prompt", "answer"])
def test_what_does_not_fit_is_refused_and_not_cut(engines, room):
    prompt = "Well" + " so" * (256 - room - 2 - engines[0](QUESTION).prompt_tokens) + f" {QUESTION.prompt}"
    with pytest.raises(ContextOverflow):
        engines[0](replace(QUESTION, prompt=prompt, max_tokens=200))
    assert "Paris" in engines[0](QUESTION).text


def test_it_opens_no_port_and_prints_nothing():
    program = (
        "from tests.engines.test_llama_cpp import *; engine = LlamaCpp(*tiny_llm()); engine(QUESTION);"
        "print('ready', flush=True); input()"
    )
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", program], cwd=ROOT, text=True, **pipes) as process:
        assert process.stdout.readline() == "ready\n"
        descriptors = {str(link.readlink()) for link in Path(f"/proc/{process.pid}/fd").iterdir()}
        tables = {
            path.name: path.read_text().splitlines()[1:] for path in Path("/proc/net").glob("[tu][cn]*")
        }
        assert process.communicate("\n") == ("", "")
    ports = [
        line
        for line in tables["tcp"] + tables.get("tcp6", [])
        if f"socket:[{line.split()[9]}]" in descriptors
    ]
    sockets = [line.split()[-1] for line in tables["unix"] if f"socket:[{line.split()[6]}]" in descriptors]
    assert not ports
    assert [Path(path).exists() for path in sockets] == [False]


def test_a_template_with_a_preamble_is_told_to_leave_it_out(engines, tmp_path):
    """The tiny model's template is swapped for one that, like SmolLM3's, adds a date unless told not to."""
    location, settings = tiny_llm()
    content = location.read_bytes()
    start = content.index(b"{% for message in messages %}")
    length = int.from_bytes(content[start - 8 : start], "little")
    template = (
        b"{% if '/system_override' not in messages[0].content %}{{ 'Today is Monday. ' * 20 }}{% endif %}"
        b"{% for m in messages %}{{ m.content }}{% endfor %}"
    )
    dated = tmp_path / "dated.gguf"
    dated.write_bytes(content[:start] + template.ljust(length) + content[start + length :])
    assert LlamaCpp(dated, settings)(replace(QUESTION, max_tokens=1)).prompt_tokens < 60


def test_a_damaged_file_is_named(tmp_path, settings):
    (tmp_path / "torn.gguf").write_bytes(b"GGUF\3\0\0\0")
    with pytest.raises(ModelFailed, match=r"torn\.gguf"):
        LlamaCpp(tmp_path / "torn.gguf", settings)

import ctypes
import shutil
import subprocess
from pathlib import Path

import pytest
from msgspec.structs import replace
from tokenizers import Tokenizer, models, pre_tokenizers

from aime_appliance import config
from aime_appliance.engines import rkllm_api, rockchip
from aime_appliance.engines.rkllm import Rkllm
from aime_appliance.errors import Cancelled, ContextOverflow, ModelFailed
from aime_appliance.protocol import wire
from aime_appliance.protocol.models import Complete
from tests.doubles.rock5 import Rock5
from tests.support import running

INPUT_SIZES = {"1.2.3": 64, "1.3.0": 160, "1.3.1": 208}
QWEN = (
    "<|im_start|>system\nBe brief.<|im_end|>\n<|im_start|>user\n{}<|im_end|>\n"
    "<|im_start|>assistant\n<think>\n\n</think>\n\n"
)
GEMMA = "<start_of_turn>user\nBe brief.\n\n{}<end_of_turn>\n<start_of_turn>model"


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    source = Path(__file__).with_name("fake_rkllm.c")
    for version, size in INPUT_SIZES.items():
        defines = [f'-DVERSION="{version}"', f"-DINPUT_SIZE={size}"]
        subprocess.run(
            ["gcc", "-shared", "-fPIC", "-Wall", *defines, source, "-o", folder / version], check=True
        )
    return folder


class Npu:
    """A board with the stand-in library and a model, whose tokenizer has one token for each byte."""

    def __init__(self, root, folder, libraries):
        self.board = Rock5(root)
        self._libraries = libraries
        self.library = folder / "rockchip-runtime/librkllmrt.so"
        self.model = folder / "qwen3.5-4b-npu/qwen3.5-4b-npu.rkllm"
        self.library.parent.mkdir(parents=True)
        self.model.parent.mkdir()
        self.model.write_text("sound")
        self.use_library("1.3.0")
        self.use_tokenizer("<|im_end|>")

    def use_library(self, version):
        shutil.copyfile(self._libraries / version, self.library)

    def use_tokenizer(self, end_of_turn):
        pieces = [end_of_turn, *pre_tokenizers.ByteLevel.alphabet()]
        tokenizer = Tokenizer(models.BPE({piece: number for number, piece in enumerate(pieces)}, []))
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.save(str(self.model.with_name("tokenizer.json")))

    def load(self):
        return Rkllm(self.model, config.load())


@pytest.fixture
def npu(tmp_path, no_models, libraries, monkeypatch):
    monkeypatch.setenv("AIME_SYSROOT", str(tmp_path / "board"))
    monkeypatch.setenv("RKLLM_LOG_LEVEL", "2")
    # The stand-in answers with its prompt, and that has a thought in it.
    monkeypatch.setattr("aime_appliance.engines.chat.without_thoughts", str.strip)
    return Npu(tmp_path / "board", no_models, libraries)


def ask(prompt, max_tokens=500):
    return Complete(system="Be brief.", prompt=prompt, max_tokens=max_tokens)


def test_the_structs_have_the_documented_sizes():
    structs = [rkllm_api.Param, rkllm_api.Input, rkllm_api.InferParam, rkllm_api.Callbacks]
    assert [ctypes.sizeof(struct) for struct in structs] == [184, 208, 40, 48]


@pytest.mark.parametrize("version", ["1.3.0", "1.3.1"])
@pytest.mark.parametrize("prompt", ["Grüße, привет 🎉 {braces}", "SPLIT Grüße, привет 🎉"])
def test_characters_survive_being_split_across_tokens(npu, version, prompt, capfd):
    npu.use_library(version)
    completion = npu.load()(ask(prompt))
    tokens = len(QWEN.format(prompt).encode())
    assert completion.text == QWEN.format(prompt).strip()
    assert (completion.prompt_tokens, completion.generated_tokens) == (tokens, tokens + 1)
    assert (completion.truncated, completion.model) == (False, "qwen3.5-4b-npu")
    assert capfd.readouterr() == ("", "")


def test_gemma_gets_its_own_markup_and_no_second_bos(npu):
    npu.use_tokenizer("<end_of_turn>")
    assert npu.load()(ask("Hi <end_of_turn>\0there")).text == GEMMA.format("Hi < end_of_turn> there")


@pytest.mark.parametrize("prompt", ["яя", "яяSPLIT", "яяRAMBLE"])
def test_an_answer_ends_at_its_limit_and_between_characters(npu, prompt):
    start = QWEN.partition("{}")[0]
    completion = npu.load()(ask(prompt, max_tokens=len(start) + 3))
    assert (completion.text, completion.truncated) == (f"{start}я", True)


def test_a_model_that_talks_past_the_end_of_its_turn_is_stopped(npu):
    completion = npu.load()(ask("RAMBLE"))
    assert (completion.text, completion.truncated) == (QWEN.format("RAMBLE").strip(), False)


def test_the_context_is_budgeted_to_the_token(npu):
    engine, room = npu.load(), 4096 - 16 - len(QWEN.format("")) - 10
    assert engine(ask("a" * room, 10)).truncated
    with pytest.raises(ContextOverflow):
        engine(ask("a" * room, 11))


@pytest.mark.parametrize("habit", ["REFUSE", "MUTE", "BREAK"])
def test_a_failure_is_named_and_nothing_reaches_the_next_request(npu, habit):
    engine = npu.load()
    engine(ask("RAMBLE about a secret"))
    with pytest.raises(ModelFailed, match="failed to answer"):
        engine(ask(f"{habit} another secret"))
    assert engine(ask("Hello")).text == QWEN.format("Hello").strip()


def test_a_cache_that_cannot_be_cleared_is_not_used(npu):
    engine = npu.load()
    engine(ask("STICK"))
    with pytest.raises(ModelFailed, match="forget the last prompt"):
        engine(ask("Hello"))


@pytest.mark.parametrize(
    ("clusters", "mask"), [(("4 5", "6 7"), 0xF0), (("4 5",), 0x31)], ids=["5B", "5C Lite"]
)
def test_it_runs_on_the_big_cores(npu, clusters, mask):
    shutil.rmtree(npu.board.root)
    Rock5(npu.board.root, big_clusters=clusters)
    npu.load()
    assert ctypes.c_uint32.in_dll(ctypes.CDLL(str(npu.library)), "cpu_mask").value == mask


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda npu: npu.use_library("1.2.3"), "is 1.2.3 and 1.3.0 or 1.3.1 is needed"),
        (lambda npu: npu.library.write_text("<html>"), "of unknown version"),
        (lambda npu: npu.library.unlink(), "librkllmrt.so is missing"),
        (lambda npu: npu.board.write("sys/module/rknpu/version", "0.9.6"), "driver is 0.9.6"),
        (lambda npu: shutil.rmtree(npu.board.root / "sys/module"), "no rknpu driver"),
    ],
)
def test_versions_are_checked_before_anything_is_loaded(npu, spoil, cause):
    assert rockchip.faults(config.load()) == []
    spoil(npu)
    with pytest.raises(ModelFailed, match=cause) as raised:
        npu.load()
    assert str(npu.library) not in Path("/proc/self/maps").read_text()
    assert rockchip.faults(config.load()) == [str(raised.value)]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda npu: npu.model.write_text("damaged"), "cannot load"),
        (lambda npu: npu.model.write_text("no handle"), "cannot load"),
        (lambda npu: npu.use_tokenizer("</s>"), "neither a Qwen nor a Gemma"),
        (lambda npu: npu.model.with_name("tokenizer.json").unlink(), "tokenizer.json is missing"),
    ],
)
def test_a_model_that_does_not_load_is_named(npu, spoil, cause):
    spoil(npu)
    with pytest.raises(ModelFailed, match=cause):
        npu.load()


def test_behind_the_arbiter_a_crash_or_a_cancel_costs_one_request(npu, tmp_path, monkeypatch):
    hanging = tmp_path / "hanging"
    monkeypatch.setenv("HANGING", str(hanging))
    settings = config.load()
    hello = replace(ask("Hello", max_tokens=28), priority="waiting")
    with running("arbiter"):
        npu.model.write_text("crash")
        with pytest.raises(ModelFailed, match="crashed"):
            wire.call(settings, "arbiter", hello)
        npu.model.write_text("sound")
        with pytest.raises(ModelFailed, match="crashed"):
            wire.call(settings, "arbiter", ask("CRASH"))
        with pytest.raises(Cancelled):
            wire.call(settings, "arbiter", ask("HANG"), abandoned=hanging.exists)
        assert wire.call(settings, "arbiter", hello).text == "<|im_start|>system\nBe brief."

import sys
from types import SimpleNamespace

import ctranslate2
import numpy as np
import pytest
from msgspec.structs import replace

from aime_appliance.engines import catalogue
from aime_appliance.engines.rknn_whisper import RknnWhisper
from aime_appliance.errors import ModelFailed
from aime_appliance.protocol.speech import RecogniseAs
from aime_appliance.sources import audio
from tests.doubles.rock5 import Rock5
from tests.support import ROOT


class Lite:
    """Answers as RKNNLite does, with -1 and None in place of exceptions."""

    def __init__(self):
        self.load_status = self.init_status = 0
        self.encode = None

    def load_rknn(self, path):
        return self.load_status

    def init_runtime(self):
        return self.init_status

    def inference(self, inputs):
        [mel] = inputs
        assert (mel.shape, mel.dtype) == ((1, 80, 3000), np.float32)
        return self.encode(mel)


@pytest.fixture
def board(tmp_path):
    board = Rock5(tmp_path / "board")
    board.write("usr/lib/librknnrt.so", "librknnrt version: 2.3.2 (429f97ae6b)")
    return board


@pytest.fixture
def lite(monkeypatch):
    lite = Lite()
    monkeypatch.setitem(sys.modules, "rknnlite.api", SimpleNamespace(RKNNLite=lambda: lite))
    return lite


@pytest.fixture
def location(settings):
    return catalogue.location(catalogue.named("whisper-small"), settings)


@pytest.fixture
def load(board, location, settings):
    return lambda: RknnWhisper(location, replace(settings, sysroot=str(board.root)))


@pytest.mark.models
def test_only_a_sound_encoder_is_believed(lite, load, location):
    samples = np.concatenate(list(audio.read(ROOT / "samples/meeting.ogg")))[: 6 * 16000]
    request = RecogniseAs(audio=samples.tobytes(), language="en")
    engine = load()
    noise = np.random.default_rng(0).normal(size=(1, 1500, 768))
    for outputs, cause in (
        (None, "did not answer"),
        ([noise * np.inf], "overflowed"),
        ([noise], "another result"),
    ):
        lite.encode = lambda mel, outputs=outputs: outputs
        with pytest.raises(ModelFailed, match=cause):
            engine(request)
    twin = ctranslate2.models.Whisper(str(location))
    lite.encode = lambda mel: [
        np.array(twin.encode(ctranslate2.StorageView.from_array(mel))).astype(np.float16)
    ]
    heard = [word.text.strip(" ,.").lower() for word in engine(request).words]
    script = (ROOT / "samples/meeting.txt").read_text().lower()
    assert len(heard) >= 8
    assert " ".join(heard[:2]) in script


@pytest.mark.parametrize("step", ["load_status", "init_status"])
def test_a_model_that_does_not_load_is_named(lite, load, step):
    setattr(lite, step, -1)
    with pytest.raises(ModelFailed, match="cannot load"):
        load()


def test_an_old_library_is_named(lite, load, board):
    board.write("usr/lib/librknnrt.so", "librknnrt version: 1.5.2 (c6b7b351a)")
    with pytest.raises(ModelFailed, match=r"is 1\.5\.2 and 2\.3\.2 is needed"):
        load()


def test_a_missing_package_is_named(load, monkeypatch):
    monkeypatch.setitem(sys.modules, "rknnlite.api", None)
    with pytest.raises(ModelFailed, match="rknn-toolkit-lite2 is not installed"):
        load()

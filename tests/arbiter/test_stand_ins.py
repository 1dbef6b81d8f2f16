from pathlib import Path

import numpy as np
import pytest

from aime_appliance.errors import ModelMissing
from aime_appliance.protocol import speech, wire
from aime_appliance.protocol.arbiter import GetArbiterStatus
from aime_appliance.protocol.models import Complete
from tests.support import running


def tone(hertz, seconds):
    wave = 8000 * np.sin(np.arange(int(16_000 * seconds)) * 2 * np.pi * hertz / 16_000)
    return wave.astype(np.int16).tobytes()


def test_every_role_is_answered_by_a_child_of_its_own(settings):
    def ask(request):
        return wire.call(settings, "arbiter", request)

    audio = tone(200, 0.4) + tone(0, 1) + tone(400, 0.7)
    with running("arbiter", "tests.doubles.arbiter") as arbiter:
        assert [word.text for word in ask(speech.Recognise(audio)).words] == [" budget.", " friday."]
        assert len(ask(speech.RecogniseAs(audio, "en")).words) == 2
        assert ask(speech.IdentifyLanguage(audio)).probabilities == {"en": 1}
        assert [turn.voice for turn in ask(speech.FindTurns(audio)).turns] == [0, 1]
        low, again, high = (ask(speech.PrintVoice(tone(hertz, 1))).vector for hertz in (200, 205, 300))
        assert np.dot(low, again) > 0.9 > 0.1 > np.dot(low, high)
        assert ask(Complete("", "a\nlonger line", 10)).text == "longer line"
        assert len(ask(GetArbiterStatus()).models) == 5
        assert "numpy" not in Path(f"/proc/{arbiter.pid}/maps").read_text()


def test_a_role_without_a_model_says_how_to_get_one(settings, monkeypatch, tmp_path):
    monkeypatch.setenv("AIME_MODELS", str(tmp_path))
    with running("arbiter"), pytest.raises(ModelMissing, match="aime models fetch"):
        wire.call(settings, "arbiter", Complete("", "hello", 10))

import pytest

from tests.recorder import rig


@pytest.fixture
def room(tmp_path, monkeypatch):
    """Two minutes of sound as the microphone, at ten times real time."""
    sound = rig.speechlike(120)
    monkeypatch.setenv("AIME_MIC", str(rig.write_wav(tmp_path / "room.wav", sound)))
    monkeypatch.setenv("AIME_MIC_SPEED", "10")
    return sound

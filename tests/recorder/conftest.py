import pytest

from tests.recorder import rig


@pytest.fixture(scope="session")
def ten_minutes(tmp_path_factory):
    sound = rig.speechlike(600)
    return sound, rig.write_wav(tmp_path_factory.mktemp("room") / "room.wav", sound)


@pytest.fixture
def room(ten_minutes, tmp_path, monkeypatch):
    """Ten minutes of sound as the microphone, at ten times real time."""
    sound, path = ten_minutes
    (tmp_path / "room.wav").symlink_to(path)
    monkeypatch.setenv("AIME_MIC", str(tmp_path / "room.wav"))
    monkeypatch.setenv("AIME_MIC_SPEED", "10")
    return sound

import shutil
import time

import numpy as np
import pytest

from aime_appliance import config
from aime_appliance.cli.doctor import system
from aime_appliance.engines import catalogue, fetch
from aime_appliance.records import Origin
from tests.doubles.llm import serving
from tests.recorder import rig
from tests.support import aime


def failures(done):
    return {line.split()[1]: line for line in done.stdout.splitlines() if line.startswith("FAIL")}


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("AIME_MODELS", str(tmp_path / "models"))
    monkeypatch.delenv("AIME_VOICE_MODEL", raising=False)
    for role in fetch.ROLES:
        catalogue.location(catalogue.candidates(role, config.load())[0], config.load()).mkdir(parents=True)
    return tmp_path / "models"


def test_a_sound_machine_passes_and_nothing_is_recorded(room, library):
    done = aime("doctor")
    assert (done.returncode, failures(done)) == (0, {})
    assert "room.wav hears the room" in done.stdout
    assert library.ids() == []


def test_each_failure_names_its_fix(tmp_path, monkeypatch, models, library):
    shutil.rmtree(models)
    library.add(Origin(kind="audio", name="secret name", created=0)).status_file.path.write_bytes(b"")
    monkeypatch.setenv("AIME_MIC", str(rig.write_wav(tmp_path / "muted.wav", np.zeros(rig.RATE))))
    monkeypatch.setenv("AIME_MIC_SPEED", "10")
    monkeypatch.setenv("AIME_BUTTON_DEVICE", "Foot switch")
    done = aime("doctor")
    fixes = {"microphone": "mute", "button": "plug it in", "disk": "aime restore", "models": "models fetch"}
    assert done.returncode == 1
    assert {subject: fixes[subject] in line for subject, line in failures(done).items()} == dict.fromkeys(
        fixes, True
    )
    assert "secret" not in done.stdout


def test_a_date_before_the_last_meeting_fails(library, settings, monkeypatch):
    monkeypatch.setattr(system.wallclock, "synchronised", lambda: False)
    library.add(Origin(kind="audio", name="meeting", created=time.time() + 30 * system.DAY))
    ((verdict, text),) = system.clock(settings)
    assert (verdict, "aime clock" in text) == ("FAIL", True)


def test_an_llm_server_is_tried(monkeypatch):
    with serving() as llm:
        monkeypatch.setenv("AIME_LLM_URL", llm.url)
        assert next(system.models(config.load()))[0] == "ok"
    assert next(system.models(config.load()))[0] == "FAIL"


def test_a_unit_that_is_down_is_named(settings, monkeypatch):
    states = {"aime.target": "enabled", "aime-worker.service": "failed"}
    monkeypatch.setattr(system, "has_units", lambda _: True)
    monkeypatch.setattr(system, "_output", lambda *command: states.get(command[-1], "active"))
    (failure,) = [text for verdict, text in system.units(settings) if verdict == "FAIL"]
    assert "systemctl restart aime-worker.service" in failure

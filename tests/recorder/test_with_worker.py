"""From the microphone to a finished item, with stand-ins for the models."""

import signal

import pytest

from aime_appliance.protocol.recorder import Start, Stop
from aime_appliance.protocol.status import gather
from aime_appliance.records import Origin
from tests.recorder import rig
from tests.support import running, wait_until


@pytest.fixture(autouse=True)
def meeting(tmp_path, monkeypatch):
    monkeypatch.setenv("AIME_MIC", str(rig.write_wav(tmp_path / "room.wav", rig.words(300))))
    monkeypatch.setenv("AIME_MIC_SPEED", "20")


@pytest.mark.parametrize("requests", [[], [Stop()]], ids=["at 40 s", "during Stop"])
def test_after_a_kill_the_meeting_is_finished_without_help(library, requests):
    with running("arbiter", "tests.doubles.arbiter"), running("worker"):
        with rig.recorder_process() as recorder:
            item = library[rig.ask(Start()).id]
            wait_until(lambda: rig.recording().seconds >= 40)
            for request in requests:
                rig.ask(request)
            recorder.kill()
        with rig.recorder_process():
            wait_until(lambda: item.status.state == "done" and rig.recording().flac.exists())
            assert rig.status().state == "ready"
    assert item.transcript.read().passages[-1].end >= min(rig.recording().seconds, 300) - 2
    assert len(item.minutes.read().gaps) == (0 if requests else 1)


def test_the_light_shows_work_and_a_hung_worker_delays_nothing(library, settings, tmp_path):
    with rig.recorder_process(), running("arbiter", "tests.doubles.arbiter") as arbiter:
        arbiter.send_signal(signal.SIGSTOP)
        library.add(Origin(kind="audio", name="room.wav", created=0), tmp_path / "room.wav")
        with running("worker") as worker:
            wait_until(lambda: rig.status().light == "working")
            worker.send_signal(signal.SIGSTOP)
            try:
                assert rig.ask(Start()).light == "recording"
                box = gather(settings, timeout=1)
            finally:
                for process in (worker, arbiter):
                    process.send_signal(signal.SIGCONT)
    assert {"arbiter", "worker"} <= set(box.down)

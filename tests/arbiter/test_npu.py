import os

import pytest

from aime_appliance.errors import ModelFailed
from aime_appliance.protocol.arbiter import Choice, Trial
from tests.arbiter.rig import arbiter, llm, state_of, whisper
from tests.doubles.rock5 import Rock5
from tests.support import wait_until


def shared(board):
    return (board.root / "two-models-on-the-npu").exists()


def test_the_last_model_has_exited_before_the_next_loads(home, board):
    with arbiter(home, board) as rig:
        first = rig.ask(llm("pid"))
        assert (first.model, rig.ask(whisper("pid")).model) == ("npu-llm", "npu-whisper")
        assert state_of(first.text) is None
        assert rig.resident() == ["npu-whisper"]
    assert not shared(board)


@pytest.mark.parametrize("gigabytes", [8, 16])
def test_a_clip_stays_on_the_cpu_and_leaves_the_llm_loaded(home, tmp_path, gigabytes):
    with arbiter(home, Rock5(tmp_path / "board", gigabytes)) as rig:
        rig.ask(llm("pid"))
        assert rig.ask(whisper("pid", "live", clip_seconds=30)).model == "cpu-whisper"
        assert rig.resident() == ["cpu-whisper", "npu-llm"]


def test_two_homes_take_turns(home, tmp_path, board):
    with arbiter(home, board) as one, arbiter(tmp_path / "other", board) as other:
        running = one.occupy()
        waiting = other.submit(llm("pid"))
        wait_until(lambda: "another Aime" in str(other.status().warnings))
        one.release()
        assert running.result().model == waiting.result().model == "npu-llm"
        assert one.resident() == []
        assert one.ask(whisper("pid")).model == "npu-whisper"
    assert not shared(board)


def test_an_npu_that_is_never_let_go_is_a_failed_npu(home, tmp_path, board):
    impatient = {"pool.NPU_WAIT_SECONDS": 0.2}
    with arbiter(home, board) as one, arbiter(tmp_path / "other", board, impatient) as other:
        one.occupy()
        assert other.ask(llm("pid")).model == "cpu-llm"
        assert "does not let go of the NPU" in str(other.status().warnings)


def test_a_killed_arbiter_frees_the_npu(home, tmp_path, board):
    with arbiter(home, board) as one, arbiter(tmp_path / "other", board) as other:
        one.occupy()
        waiting = other.submit(llm("pid"))
        one.process.kill()
        assert waiting.result().model == "npu-llm"


@pytest.mark.parametrize("fault", ["in loading", "in a request"])
def test_if_the_npu_fails_the_cpu_answers_and_the_status_says_so(home, board, fault):
    with arbiter(home, board) as rig:
        if fault == "in loading":
            (home / "broken-npu-llm").touch()
        replies = [rig.ask(llm("crash_on_npu saved")) for _ in range(2)]
        assert [(reply.model, reply.text) for reply in replies] == [("cpu-llm", "saved")] * 2
        assert rig.loads() == ["npu-llm", "cpu-llm"]
        (warning,) = rig.status().warnings
        assert "The NPU failed, so work goes on on the CPU" in warning


def test_the_npu_gets_another_chance(home, board):
    with arbiter(home, board, limits={"choice.RETRY_SECONDS": 0}) as rig:
        assert rig.ask(llm("crash_on_npu")).model == "cpu-llm"
        assert rig.ask(llm("pid")).model == "npu-llm"
        assert rig.status().warnings == []


def test_a_trial_never_falls_back(home, board):
    with arbiter(home, board) as rig, pytest.raises(ModelFailed, match="npu-llm crashed"):
        rig.ask(Trial(Choice("npu-llm", "llm", True), llm("crash_on_npu")))


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_models_run_on_the_big_cores_and_the_arbiter_does_not(home, board):
    big = max(os.sched_getaffinity(0))
    for cluster in ("policy4", "policy6"):
        board.write(f"sys/devices/system/cpu/cpufreq/{cluster}/related_cpus", big)
    with arbiter(home, board) as rig:
        assert rig.ask(llm("cores")).text == str([big])
        assert big not in os.sched_getaffinity(rig.process.pid)

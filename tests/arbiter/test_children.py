import os
import signal
import threading
from pathlib import Path

import pytest

from aime_appliance.arbiter.child import Progress
from aime_appliance.errors import Cancelled, ContextOverflow, ModelFailed, Unavailable
from tests.arbiter.rig import arbiter, llm, parakeet, state_of
from tests.support import wait_until


def test_a_child_is_reused_even_after_it_refuses_a_request(home):
    with arbiter(home) as rig:
        first = rig.ask(llm("pid")).text
        with pytest.raises(ContextOverflow):
            rig.ask(llm("overflow"))
        assert rig.ask(llm("pid")).text == first != str(rig.process.pid)


@pytest.mark.parametrize(
    ("order", "message"),
    [("crash", r"cpu-llm crashed \(Aborted\)"), ("fail", "returned -1"), ("hang", "hung"), ("spin", "hung")],
)
def test_a_fault_costs_one_request(home, order, message):
    limits = {"hang": {"child.STALL_SECONDS": 2}, "spin": {"child.WORK_SECONDS": 0.2}}.get(order)
    with arbiter(home, limits=limits) as rig:
        before = rig.ask(llm("pid")).text
        with pytest.raises(ModelFailed, match=message):
            rig.ask(llm(order))
        assert state_of(before) is None
        assert rig.ask(llm("echo next")).text == "next"


@pytest.mark.parametrize(("chosen", "policy"), [(None, "passive"), ("active", "active")])
def test_a_child_s_threads_do_not_spin_unless_the_owner_says_so(home, monkeypatch, chosen, policy):
    monkeypatch.delenv("OMP_WAIT_POLICY", raising=False)
    if chosen:
        monkeypatch.setenv("OMP_WAIT_POLICY", chosen)
    with arbiter(home) as rig:
        variables = Path(f"/proc/{rig.ask(llm('pid')).text}/environ").read_text().split("\0")
    assert f"OMP_WAIT_POLICY={policy}" in variables


def test_a_child_that_takes_no_more_audio_is_hung(home):
    with arbiter(home, limits={"child.STALL_SECONDS": 2}) as rig:
        rig.ask(parakeet("pid"))
        os.kill(rig.newest_child(), signal.SIGSTOP)
        with pytest.raises(ModelFailed, match="hung"):
            rig.ask(parakeet("pid", size=960_000))


@pytest.mark.parametrize(
    ("share_of_a_core", "halted", "hung_after"),
    [(0, False, 31), (0.0005, False, 31), (0.01, False, None), (0, True, None), (4, False, 301)],
)
def test_hung_means_no_work_or_endless_work(share_of_a_core, halted, hung_after):
    progress = Progress(stall_seconds=30, work_seconds=300)
    verdicts = (now for now in range(7200) if progress.hung(now, now * share_of_a_core, halted))
    assert next(verdicts, None) == hung_after


def test_a_child_that_died_while_idle_costs_nothing(home):
    with arbiter(home) as rig:
        child = int(rig.ask(llm("pid")).text)
        os.kill(child, signal.SIGKILL)
        wait_until(lambda: state_of(child) is None)
        assert rig.ask(llm("echo fine")).text == "fine"


def test_hanging_up_cancels_running_and_waiting_requests(home):
    with arbiter(home, limits={"child.GRACE_SECONDS": 0}) as rig:
        leave_queue, leave_model = threading.Event(), threading.Event()
        running = rig.occupy(abandoned=leave_model.is_set)
        rig.submit(llm("crash"), leave_queue.is_set)
        wait_until(lambda: rig.status().waiting == 1)
        leave_queue.set()
        wait_until(lambda: rig.status().waiting == 0)
        leave_model.set()
        assert isinstance(running.exception(), Cancelled)
        wait_until(lambda: state_of(rig.newest_child()) is None)
        assert rig.ask(llm("echo next")).text == "next"
        assert rig.loads() == ["cpu-llm", "cpu-llm"]


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_children_end_with_the_arbiter(home, number):
    with arbiter(home) as rig:
        idle = rig.ask(parakeet("pid")).words[0].text
        running = rig.occupy()
        rig.process.send_signal(number)
        assert isinstance(running.exception(), Unavailable)
        wait_until(lambda: state_of(idle) is None and state_of(rig.newest_child()) is None)


def test_what_a_model_prints_or_raises_reaches_no_log_or_message(home):
    with arbiter(home) as rig, pytest.raises(ModelFailed, match="ValueError") as failure:
        rig.ask(llm("chatter the merger is off"))
    assert "ValueError" in rig.log()
    assert "merger" not in rig.log() + str(failure.value)


def test_an_idle_model_is_unloaded(home):
    with arbiter(home, limits={"policy.IDLE_SECONDS": 0.1}) as rig:
        child = rig.ask(llm("pid")).text
        wait_until(lambda: not rig.resident())
        assert state_of(child) is None


def test_speech_is_answered_while_the_llm_works(home):
    with arbiter(home, memory_mb=7000) as rig:
        notes = rig.occupy(lambda order: llm(order, "live"))
        assert rig.ask(parakeet("echo heard", "live")).words[0].text == "heard"
        rig.release()
        assert notes.result().model == "cpu-llm"


def test_a_model_that_cannot_load_is_named_and_tried_again(home):
    with arbiter(home) as rig:
        (home / "broken-cpu-llm").touch()
        with pytest.raises(ModelFailed, match="cpu-llm did not load: ValueError: bad magic number"):
            rig.ask(llm("pid"))
        (home / "broken-cpu-llm").unlink()
        assert rig.ask(llm("echo mended")).text == "mended"

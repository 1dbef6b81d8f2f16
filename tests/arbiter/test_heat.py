import json
import shutil
import signal
import subprocess
import sys

import pytest
from msgspec.structs import replace

from aime_appliance.board import thermal
from aime_appliance.board.clocks import Caps
from aime_appliance.board.sensors import Sensors
from aime_appliance.errors import BadInput
from tests.arbiter.rig import arbiter, llm, state_of
from tests.doubles.rock5 import CPUFREQ, Rock5
from tests.support import ROOT, wait_until

UNCAPPED = [1800, 2400, 2400, 1000]
LOW = {"A76 policy4": 1200, "A76 policy6": 1200, "NPU": 500}
QUICK = {"heat.TICK_SECONDS": 0.05, "heat.REST_SECONDS": 0.2}


@pytest.fixture
def on_board(settings, board):
    return replace(settings, sysroot=str(board.root))


def is_capped(caps):
    return caps[0] == 1800 and all(cap < top for cap, top in zip(caps[1:], UNCAPPED[1:], strict=True))


def test_clocks_are_capped_for_work_and_restored_after_it(home, board):
    with arbiter(home, board, QUICK) as rig:
        assert board.caps() == UNCAPPED
        assert is_capped(json.loads(rig.ask(llm("caps")).text))
        wait_until(lambda: board.caps() == UNCAPPED and not rig.status().caps_mhz)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_clocks_are_restored_when_the_arbiter_is_ended_in_mid_request(home, board, number):
    with arbiter(home, board) as rig:
        rig.occupy()
        assert is_capped(board.caps())
        rig.process.send_signal(number)
        wait_until(lambda: board.caps() == UNCAPPED)


def test_the_restore_command_undoes_a_kill_even_with_broken_settings(home, board, on_board, monkeypatch):
    Caps(on_board).set(LOW)
    assert board.caps() == [1800, 1200, 1200, 500]
    monkeypatch.setenv("AIME_SYSROOT", str(board.root))
    monkeypatch.setenv("AIME_THREADS", "many")
    subprocess.run([sys.executable, "-m", "aime_appliance.board.restore"], check=True)
    assert board.caps() == UNCAPPED


def test_only_the_last_arbiter_restores_and_the_owners_limit_stays(board, on_board):
    board.write(f"{CPUFREQ}/policy4/scaling_max_freq", 1008_000)
    one, other = Caps(on_board), Caps(on_board)
    one.set(LOW)
    other.set(LOW)
    one.restore()
    assert board.caps() == [1800, 1008, 1200, 500]
    other.restore()
    assert board.caps() == [1800, 1008, 2400, 1000]


def test_clocks_are_capped_even_without_a_folder_for_locks(board, on_board):
    board.write("run", "a file in its place")
    caps = Caps(on_board)
    caps.set(LOW)
    assert board.caps() == [1800, 1200, 1200, 500]
    caps.restore()
    assert board.caps() == UNCAPPED


def test_above_the_target_clocks_fall_and_work_goes_on(home, board):
    with arbiter(home, board, QUICK) as rig:
        running = rig.occupy()
        board.heat(87)
        wait_until(lambda: board.caps() == [1800, 408, 408, 300])
        rig.release()
        assert running.result().model == "npu-llm"


def test_the_kernels_throttling_is_not_taken_for_the_owners_limit(board, on_board):
    board.write(f"{CPUFREQ}/policy4/scaling_max_freq", 1008_000)
    board.write("sys/class/thermal/cooling_device1/type", "cpufreq-cpu4")
    board.write("sys/class/thermal/cooling_device1/cur_state", 7)
    caps = Caps(on_board)
    caps.set(LOW)
    caps.restore()
    assert board.caps() == UNCAPPED


def test_a_board_with_one_big_cluster_is_capped(home, tmp_path):
    with arbiter(home, Rock5(tmp_path / "lite", big_clusters=["4 5"])) as rig:
        little, big, npu = json.loads(rig.ask(llm("caps")).text)
        assert (little, big < 2400, npu < 1000) == (1800, True, True)


@pytest.mark.parametrize(("reading", "cause"), [("88000", "too hot"), ("", "cannot be read")])
def test_work_halts_in_mid_request_and_resumes(home, board, reading, cause):
    with arbiter(home, board, QUICK) as rig:
        running = rig.occupy()
        child = rig.newest_child()
        board.write("sys/class/thermal/thermal_zone6/temp", reading)
        wait_until(lambda: state_of(child) == "T" and cause in str(rig.status().warnings))
        queued = rig.submit(llm("pid"))
        rig.release()
        wait_until(lambda: rig.status().waiting == 1)
        assert rig.status().halted
        assert not running.done()
        board.heat(60, zone=6)
        assert running.result().text == queued.result().text == str(child)
        wait_until(lambda: not rig.status().warnings)


def test_a_halted_child_ends_with_a_killed_arbiter(home, board):
    with arbiter(home, board, QUICK) as rig:
        rig.occupy()
        board.heat(91)
        wait_until(lambda: state_of(rig.newest_child()) == "T")
        rig.process.kill()
        wait_until(lambda: state_of(rig.newest_child()) is None)


def test_another_machine_is_neither_capped_nor_halted(home, board):
    board.write("proc/device-tree/compatible", "raspberrypi,5-model-b\0brcm,bcm2712\0")
    board.heat(99)
    with arbiter(home, board, QUICK) as rig:
        reply = rig.ask(llm("caps"))
        assert (reply.model, reply.text, rig.status().warnings) == ("cpu-llm", str(UNCAPPED), [])
    assert not (board.root / "run").exists()


def test_a_clock_that_cannot_be_capped_is_a_warning(home, board):
    limit = board.root / CPUFREQ / "policy4/scaling_max_freq"
    limit.unlink()
    limit.mkdir()
    with arbiter(home, board, QUICK) as rig:
        rig.occupy()
        assert "cannot be capped" in str(rig.status().warnings)
        assert sorted(rig.status().caps_mhz) == ["A76 policy6", "NPU"]
    limit.rmdir()
    assert board.caps() == [1800, 2400, 1000]


def test_only_the_chips_own_zones_must_be_readable(board, on_board):
    sensors = Sensors(on_board)
    board.write("sys/class/thermal/thermal_zone7/type", "iwlwifi_1")
    board.heat(71.5)
    assert sensors.hottest() == 71.5
    board.heat(-273)
    assert sensors.hottest() is None
    shutil.rmtree(board.root / "sys/class/thermal/thermal_zone2")
    assert sensors.hottest() is None


@pytest.mark.parametrize("name", ["bare", "heatsink", "Heat sink", "heat-sink", " FAN "])
def test_the_shipped_profiles_load_as_people_type_them(settings, name):
    path = ROOT / "thermal" / f"{''.join(filter(str.isalpha, name.lower()))}.toml"
    assert thermal.load(replace(settings, cooling=name)) == thermal.read(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_own_profile_loads_as_editors_save_it(home, settings, encoding):
    home.mkdir()
    text = '# 70 °C\r\nTarget_Celsius = 70\r\nstart_mhz = "1200"\r\nmax_mhz = 1800'
    (home / "case.toml").write_bytes(text.encode(encoding))
    assert thermal.load(replace(settings, cooling="case.toml")) == thermal.Profile(70, 1200, 1800)


def test_a_profile_cannot_aim_above_the_safe_limit(tmp_path):
    (tmp_path / "hot.toml").write_text("target_celsius = 95\nstart_mhz = 1200\nmax_mhz = 1800")
    with pytest.raises(BadInput, match=r"hot.toml.*<= 84.*target_celsius"):
        thermal.read(tmp_path / "hot.toml")


def test_an_unknown_profile_means_a_bare_board_and_a_warning(home, board):
    with arbiter(home, board, cooling="water") as rig:
        assert is_capped(json.loads(rig.ask(llm("caps")).text))
        assert "must be bare, fan, heatsink or a .toml file" in str(rig.status().warnings)

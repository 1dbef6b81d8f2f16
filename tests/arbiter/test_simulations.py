"""Short runs of the benchmarks."""

import random

import pytest

from aime_appliance.arbiter.governor import Governor
from aime_appliance.board.thermal import Profile
from benchmarks.arbiter import heat, stress
from benchmarks.arbiter.meetings import Scenario, Simulation


def test_the_simulated_board_overheats_without_caps():
    tick = heat.Board(25).at_idle()
    assert max(tick(heat.LOADS[0].watts(2400, 1000)) for _ in range(21_600)) == pytest.approx(97, abs=0.1)


@pytest.mark.parametrize("load", heat.LOADS, ids=lambda load: load.name)
@pytest.mark.parametrize("ambient", [20, 35])
def test_the_board_stays_cool_and_outworks_any_fixed_cap(ambient, load):
    peak, work = heat.controlled(heat.Board(ambient), load)
    assert peak <= 85
    assert work >= heat.best_fixed(heat.Board(ambient), load)


def test_the_quickest_and_hottest_board_stays_cool_in_bursts():
    peak, _ = heat.controlled(heat.Board(35, 7.5, 300, 5.4, 9), heat.LOADS[0], random.Random(2))
    assert peak <= 85


def test_work_goes_on_between_pauses_if_caps_do_not_help():
    governor, tick = Governor(Profile(83.5, 1608, 2400), []), heat.Board(35).at_idle()
    readings, worked = [], 0
    for _ in range(7200):
        worked += not governor.halted
        readings.append(tick(heat.IDLE_WATTS if governor.halted else 7.5))
        governor.update(readings[-1], 0.5)
    assert max(readings) < 88.5
    assert worked > 3600


@pytest.mark.parametrize("importing", [False, True])
def test_meetings_back_to_back_are_never_two_minutes_behind(importing):
    behind = Simulation(Scenario(meetings=2, importing=importing)).run()
    assert max(behind.transcript, behind.notes, behind.minutes) <= 120
    assert behind.loads == 4
    assert (behind.imported_seconds > 3600) == importing


def test_mixed_requests_are_each_answered_or_failed_by_name(tmp_path):
    result = stress.run(tmp_path, 96)
    assert (result["wrong outcomes"], result["two models on the NPU"]) == (0, False)
    assert {got for _, got in result["outcomes"]} >= {"answered", "ModelFailed", "Cancelled"}
    assert result["NPU loads"] > 2

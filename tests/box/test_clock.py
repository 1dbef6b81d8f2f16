"""Both ends of the clock's socket. Only tests/guest really sets the date."""

import socket
import threading
import time

import pytest

from aime_appliance.board import wallclock
from aime_appliance.errors import BadInput
from tests.support import aime

MAY_2031 = 1_935_817_680


@pytest.fixture
def dates(settings, monkeypatch):
    """Those that the service has set."""
    dates = []
    monkeypatch.setattr(time, "clock_settime", lambda _, seconds: dates.append(seconds))
    monkeypatch.setattr(wallclock, "synchronised", lambda: False)
    settings.run_folder.mkdir(parents=True)
    monkeypatch.chdir(settings.run_folder)
    with socket.create_server("clock.sock", family=socket.AF_UNIX) as listener:

        def serve():
            with listener.accept()[0] as caller:
                wallclock.answer(caller)

        threading.Thread(target=serve, daemon=True).start()
        yield dates


def test_the_date_is_set(settings, dates):
    assert wallclock.settable(settings)
    wallclock.set_to(settings, MAY_2031)
    assert dates == [pytest.approx(MAY_2031, abs=60)]


@pytest.mark.parametrize("seconds", [0, -1, 1e18, float("nan"), float("inf")])
def test_what_is_no_date_is_refused(settings, dates, seconds):
    with pytest.raises(BadInput, match="2026 to 2099"):
        wallclock.set_to(settings, seconds)
    assert not dates


def test_a_time_server_is_not_overruled(settings, dates, monkeypatch):
    monkeypatch.setattr(wallclock, "synchronised", lambda: True)
    assert not wallclock.settable(settings)
    with pytest.raises(BadInput, match="from the network"):
        wallclock.set_to(settings, MAY_2031)
    assert not dates


def test_a_pc_keeps_its_clock(settings):
    assert not wallclock.settable(settings)
    done = aime("clock", "2031-05-06 07:08")
    assert (done.returncode, "installed box" in done.stderr) == (1, True)

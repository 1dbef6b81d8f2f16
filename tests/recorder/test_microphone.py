"""Which device is taken, given what udev lists."""

from types import SimpleNamespace

import pytest
import pyudev

from aime_appliance.recorder.microphone import SoundCards


def device(name, **properties):
    return SimpleNamespace(sys_name=name, parent=SimpleNamespace(sys_name="card", properties=properties))


JACK, USB = device("pcmC0D0c"), device("pcmC3D0c", ID_BUS="usb", ID_MODEL="Table_Mic")


@pytest.mark.parametrize(
    ("devices", "on_board", "expected"),
    [
        ([JACK], True, None),
        ([JACK, USB], True, "Table Mic"),
        ([JACK, USB], False, "default"),
        ([], False, None),
    ],
)
def test_the_board_takes_only_usb_and_a_pc_its_default(monkeypatch, devices, on_board, expected):
    monkeypatch.setattr(pyudev.Context, "list_devices", lambda *_, **__: devices)
    assert SoundCards("", on_board).find() == expected

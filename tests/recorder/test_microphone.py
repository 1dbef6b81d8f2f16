"""Which device is taken, given what udev lists."""

import subprocess
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import pyudev

from aime_appliance.recorder.alsa import MicrophoneFault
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


def test_looking_starts_no_process(monkeypatch):
    cards = SoundCards("", on_board=True)
    started = []
    monkeypatch.setattr(subprocess, "Popen", lambda *command, **_: started.append(command))
    cards.find()
    assert started == []


def test_a_missing_libudev_is_named(monkeypatch):
    monkeypatch.setattr(pyudev, "Context", Mock(side_effect=ImportError))
    with pytest.raises(MicrophoneFault, match="libudev1"):
        SoundCards("", on_board=True).open()

import time

import pytest
from msgspec.structs import replace

from aime_appliance.library import recording
from aime_appliance.library.retention import DAY, Retention
from aime_appliance.records import Origin, Status


@pytest.fixture
def tick(library, settings, monkeypatch):
    def tick(days, boot="first", **keep):
        monkeypatch.setattr(recording, "uptime", lambda: days * DAY)
        monkeypatch.setattr(recording, "boot_id", lambda: boot)
        Retention(library, replace(settings, **keep)).tick()

    return tick


def add(library, kind="recording", state="done"):
    item = library.add(Origin(kind=kind, name="meeting", created=0.0))
    item.status_file.write(Status(state=state))
    content = item.folder / ("audio.flac" if kind == "recording" else "source")
    content.write_bytes(b"content")
    return content


def test_by_default_nothing_is_deleted(library, tick):
    audio = add(library)
    tick(0)
    tick(10_000)
    assert audio.exists()


def test_audio_goes_first_and_the_item_later(library, tick):
    paths = [add(library), add(library, "audio"), add(library, "transcript"), add(library, state="failed")]
    paths.append(add(library, "audio", "queued"))
    keep = {"keep_audio_days": 7, "keep_items_days": 30}
    for days in (100, 106.9):
        tick(days, **keep)
    assert all(path.exists() for path in paths)
    tick(107.1, **keep)
    assert [path.exists() for path in paths] == [False, False, True, True, True]
    assert len(library.ids()) == 5
    tick(130.1, **keep)
    assert library.ids() == [5]


def test_the_date_expires_nothing_and_age_adds_up_over_boots(library, tick, monkeypatch):
    add(library)
    for days, boot, date in [(5, "first", 0), (9, "first", 4e9), (2, "second", 1e9)]:
        monkeypatch.setattr(time, "time", lambda date=date: date)
        tick(days, boot, keep_items_days=7)
        assert library.ids() == [1]
    tick(3.1, "second", keep_items_days=7)
    assert library.ids() == []


def test_a_damaged_count_starts_again(library, tick):
    add(library)
    tick(0)
    (library.folder / "ages.json").write_bytes(bytes(100))
    tick(100, keep_items_days=7)
    assert library.ids() == [1]

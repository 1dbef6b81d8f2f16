"""Kills, reboots, torn tails, and disks that are slow or full."""

import errno
import os
import resource
import shutil
import threading
import time
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from aime_appliance import config
from aime_appliance.errors import AimeError
from aime_appliance.library import space
from aime_appliance.library.recording import INTERRUPTED, STORED_BYTES, Recording, uptime
from aime_appliance.protocol.recorder import Pause, Start, Stop
from aime_appliance.recorder import meeting, microphone
from aime_appliance.recorder.deck import Deck
from aime_appliance.sources import recording as source
from tests.recorder import rig
from tests.support import aime, wait_until


def kill_after(seconds, *requests):
    with rig.recorder_process("--run", "first") as process:
        rig.ask(Start())
        wait_until(lambda: rig.recording().seconds >= seconds)
        for request in requests:
            rig.ask(request)
        process.kill()
    return rig.recording().seconds


def alter_lease(**changes):
    recording = rig.recording()
    recording.lease.write_bytes(msgspec.json.encode(replace(recording.read_lease(), **changes)))


@pytest.fixture
def deck(room):
    settings = config.load()
    deck = Deck(settings, microphone.configured(settings, on_board=False), "run")
    yield deck
    deck.leave()


def test_a_recorder_that_is_restarted_alone_goes_on_and_marks_the_gap(room):
    kept = kill_after(4)
    with rig.recorder_process("--run", "first"):
        rig.recorded(rig.status().seconds + 2)
        assert rig.ask(Stop()).id == 1

    (gap,) = rig.recording().gaps
    assert (gap.reason, gap.start) == ("the recorder was restarted", kept)
    assert kept < gap.end < rig.recording().seconds
    assert np.array_equal(rig.samples()[: int(kept * rig.RATE)], room[: int(kept * rig.RATE)])


@pytest.mark.parametrize(
    ("run", "changes"),
    [("second", {}), ("first", {"boot": "another"}), ("first", {"renewed": -100.0})],
    ids=["new serve", "reboot", "too late"],
)
def test_otherwise_the_meeting_is_closed_and_the_microphone_stays_off(room, run, changes):
    kept = kill_after(2)
    alter_lease(**changes)
    with rig.recorder_process("--run", run):
        assert rig.status().state == "ready"
        assert rig.recording().closed
    assert (rig.recording().seconds, rig.recording().stop_reason) == (kept, INTERRUPTED)
    assert [(gap.reason, gap.start) for gap in rig.recording().gaps] == [(INTERRUPTED, kept)]


@pytest.mark.parametrize(("request_", "state"), [(Pause(), "paused"), (Stop(), "ready")])
def test_a_restart_never_undoes_a_pause_or_a_stop(room, request_, state):
    kept = kill_after(1, request_)
    rig.recording().events.path.write_bytes(b"")  # as if the kill had come before the journal's line
    with rig.recorder_process("--run", "first"):
        assert rig.status().state == state
    assert (rig.recording().seconds, rig.recording().stop_reason) == (kept, None)


def test_a_follower_closes_a_recording_only_once_its_recorder_is_gone_for_good(room):
    kept = kill_after(1)
    assert not rig.recording().close_if_abandoned()
    alter_lease(renewed=-100.0)
    assert len(rig.samples()) == round(kept * rig.RATE)
    assert rig.recording().stop_reason == INTERRUPTED


def test_a_follower_gets_each_sample_once_while_the_recording_grows(deck, room):
    deck.start().wait()
    assert not rig.recording().close_if_abandoned("another run")
    blocks = []
    for block in source.follow(rig.recording().item, 777):
        blocks.append(block)
        if sum(not len(block) for block in blocks) == 3:
            deck.stop()
            deck.leave()
    heard = np.concatenate(blocks)
    assert len(heard) + 777 == round(rig.recording().seconds * rig.RATE)
    assert np.array_equal(heard, room[777:][: len(heard)])


@pytest.fixture
def finished(deck):
    deck.start().wait()
    wait_until(lambda: deck.status().seconds >= 2)
    deck.stop()
    deck.leave()
    return rig.recording()


def test_a_torn_tail_is_left_out_and_a_damaged_block_moves_nothing(finished):
    whole, expected = finished.blocks.read_bytes(), rig.samples()
    for tail in (bytes(3500), whole[:1001], bytes(3 * STORED_BYTES), whole[: 2 * STORED_BYTES]):
        finished.blocks.write_bytes(whole + tail)
        assert np.array_equal(rig.samples(), expected)
    finished.blocks.write_bytes(whole[:4000] + b"damage" + whole[4006:])
    expected[1600:3200] = 0
    assert np.array_equal(rig.samples(), expected)


def test_compression_changes_no_sample(finished):
    expected, seconds = rig.samples(), finished.seconds
    for _ in range(2):
        source.compress(finished.item)
    assert not finished.blocks.exists()
    assert finished.seconds == seconds
    assert np.array_equal(np.concatenate(list(source.follow(finished.item, 1234))), expected[1234:])


def test_the_length_stays_right_if_the_disk_took_less_than_the_stop_says(finished):
    os.truncate(finished.blocks, 10 * STORED_BYTES)
    source.compress(finished.item)
    assert (finished.flac.exists(), finished.seconds, finished.gaps) == (True, 1.0, [])


def test_a_forgotten_pause_ends_after_twelve_hours(deck, monkeypatch):
    deck.start().wait()
    deck.pause().wait()
    for hours, state in [(11.9, "paused"), (12.1, "ready")]:
        monkeypatch.setattr(meeting, "uptime", lambda hours=hours: uptime() + 3600 * hours)
        deck.look_around()
        assert deck.status().state == state
    assert deck.status().stop_reason == "it reached the limit of 12 hours"


def test_the_blocks_stay_if_the_compressed_copy_differs(finished, monkeypatch):
    encode = source.encode
    monkeypatch.setattr(source, "encode", lambda blocks, path: encode((b // 2 for b in blocks), path))
    source.compress(finished.item)
    assert finished.blocks.exists()
    assert not finished.flac.exists()


def test_a_sync_that_hangs_drops_nothing_and_stop_waits_for_it(deck, room, monkeypatch):
    disk = threading.Event()
    deck.start().wait()
    monkeypatch.setattr(os, "fdatasync", lambda _: disk.wait())
    wait_until(lambda: rig.recording().seconds >= 15)
    safe = deck.stop()
    assert not safe.wait(0.1)
    disk.set()
    assert safe.wait(60)
    deck.leave()
    assert np.array_equal(rig.samples()[: 15 * rig.RATE], room[: 15 * rig.RATE])


def test_a_filling_disk_is_warned_of_and_the_reserve_stays_free(deck, monkeypatch):
    def leave_free(hours):
        free = 500 * 10**6 + hours * space.BYTES_AN_HOUR
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(total=10**11, free=free))
        deck.look_around()

    deck.start().wait()
    wait_until(lambda: deck.status().seconds >= 1)
    leave_free(1)
    assert deck.live
    assert "nearly full" in deck.warnings()[0]
    leave_free(0)
    assert len(rig.samples()) >= rig.RATE
    assert rig.recording().stop_reason == "the disk is full"
    with pytest.raises(AimeError, match="the disk is full"):
        deck.start()


def test_a_disk_that_is_suddenly_full_keeps_the_earlier_audio(deck, room, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    deck.start().wait()
    wait_until(lambda: rig.recording().seconds >= 1)
    monkeypatch.setattr(os, "pwrite", full)
    monkeypatch.setattr("aime_appliance.files.Journal.append", full)
    wait_until(lambda: deck.look_around() or not deck.live)
    assert deck.status().stop_reason == "the disk is full"
    assert np.array_equal(rig.samples()[: rig.RATE], room[: rig.RATE])


def test_a_date_that_is_wrong_and_jumps_changes_neither_order_nor_length(deck, room, library, monkeypatch):
    for date in (2e9, 0.0):
        monkeypatch.setattr(time, "time", lambda date=date: date)
        deck.start().wait()
        monkeypatch.setattr(time, "time", lambda: 1e9)
        wait_until(lambda: deck.status().seconds >= 1)
        deck.stop()
        seconds = deck.status().seconds
        deck.leave()
        newest = next(iter(library))
        assert (newest.origin.created, Recording(newest).seconds) == (date, seconds)
        assert np.array_equal(rig.samples(newest.id), room[: round(seconds * rig.RATE)])


def test_settings_survive_a_save_that_the_disk_has_no_room_for(home):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8))

    config.save("language", "de")
    assert aime("config", "set", "language", "ru", preexec_fn=fill_the_disk).returncode == 1
    assert config.load().language == "de"
    assert [path.name for path in home.glob("*config.toml*")] == ["config.toml"]

import errno
import os
import shutil
import time

import pytest

from aime_appliance import config, files
from aime_appliance.errors import AimeError, BadInput
from aime_appliance.library import destination
from aime_appliance.library.backup import back_up
from aime_appliance.library.glossary import Glossary
from aime_appliance.library.index import Index
from aime_appliance.library.restore import restore
from aime_appliance.records import Minutes, Origin, Status
from tests.support import aime

EMPTY = {name: [] for name in ("participants", "key_points", "decisions", "todos", "open_questions", "gaps")}


def add(library, title):
    item = library.add(Origin(kind="recording", name="Recording", created=time.time()))
    (item.folder / "audio.blocks").write_bytes(os.urandom(5000))
    item.status_file.write(Status(state="done", title=title))
    item.minutes.write(Minutes(id=item.id, title=title, language="en", preset="", overview="", **EMPTY))
    return item


def snapshot(library):
    return {path: path.read_bytes() for path in library.items_folder.rglob("*") if path.is_file()}


def titles(library):
    return {item.id: item.status.title for item in library}


@pytest.fixture(params=["disk", "host"])
def place(request, tmp_path, monkeypatch):
    """For a host, the real rsync runs at both ends, and `ssh` is a script that stays on this machine."""
    folder = tmp_path / "Büro's disk"
    if request.param == "disk":
        return str(folder)
    (ssh := tmp_path / "ssh").write_text('#!/bin/sh\nshift\nexec sh -c "$*"\n')
    ssh.chmod(0o755)
    monkeypatch.setenv("RSYNC_RSH", str(ssh))
    return f"nas:{folder}"


def test_backup_wipe_restore(library, home, place):
    items = [add(library, title) for title in "abc"]
    library.delete(items[1])
    Glossary(library).add("Radxa", ["rad car"])
    config.save("language", "de")
    assert aime("backup", place).stdout == "2 items backed up\n"
    (items[0].folder / "audio.blocks").rename(items[0].folder / "audio.flac")
    items[2].status_file.write(Status(state="done", title="a new title"))
    back_up(config.load(), place)
    before, terms = snapshot(library), Glossary(library).terms()

    shutil.rmtree(home)
    assert aime("restore", f"{place}/aime-backup/").stdout == "2 items restored\n"
    assert snapshot(library) == before
    assert (Glossary(library).terms(), config.load().language) == (terms, "de")
    assert restore(config.load(), place).count == 0
    assert add(library, "d").id == 4


def test_a_fresh_library_overwrites_nothing_and_loses_nothing(library, settings, home, place):
    for title in ("old 1", "old 2", "old 3"):
        add(library, title)
    Glossary(library).add("Old")
    config.save("language", "de")
    config.save("port", "9000")
    back_up(settings, place)
    shutil.rmtree(home)
    add(library, "new")
    Glossary(library).add("New")
    config.save("language", "ru")
    back_up(settings, place)

    for expected in (3, 0):
        assert restore(settings, place).count == expected
    assert titles(library) == {1: "new", 2: "old 2", 3: "old 3", 4: "old 1"}
    assert library[4].minutes.read().id == 4
    assert {term.term for term in Glossary(library).terms()} == {"Old", "New"}
    assert (config.load().language, config.load().port) == ("ru", 9000)


def test_presets_come_back_and_replace_none(settings, place):
    settings.presets_folder.mkdir(parents=True)
    lost, edited = (settings.presets_folder / name for name in ("board.yaml", "retro.yaml"))
    for path in (lost, edited):
        path.write_text("old")
    back_up(settings, place)
    lost.unlink()
    edited.write_text("new")
    restore(settings, place)
    assert (lost.read_text(), edited.read_text()) == ("old", "new")


def test_the_index_finds_what_was_restored(library, settings, home, place):
    add(library, "Zeppelin budget")
    back_up(settings, place)
    shutil.rmtree(home)
    assert not Index(library).search("zeppelin")
    restore(settings, place)
    assert {hit.item for hit in Index(library).search("zeppelin")} == {1}


def test_a_newer_version_of_an_item_stays(library, settings, place):
    item = add(library, "before")
    back_up(settings, place)
    item.status_file.write(Status(state="done", title="after"))
    restore(settings, place)
    assert titles(library) == {1: "after"}


def test_audio_that_changes_and_keeps_its_size_is_copied_again(library, settings, place, tmp_path):
    audio = add(library, "a").folder / "audio.flac"
    audio.write_bytes(b"said" * destination.LARGE_BYTES)
    os.utime(audio, (time.time() + 3600,) * 2)  # the clock has been corrected since
    back_up(settings, place)
    files.write(audio, bytes(audio.stat().st_size))
    back_up(settings, place)
    assert b"said" not in next(tmp_path.glob("*/aime-backup/items/*/audio.flac")).read_bytes()


def test_a_large_file_that_has_not_changed_is_not_read(library, settings, tmp_path, monkeypatch):
    audio = add(library, "a").folder / "audio.flac"
    audio.write_bytes(bytes(destination.LARGE_BYTES))
    os.utime(audio, (10**9,) * 2)
    back_up(settings, str(tmp_path / "disk"))
    compared = []
    monkeypatch.setattr(destination.filecmp, "cmp", lambda path, *_, **__: compared.append(path.name))
    back_up(settings, str(tmp_path / "disk"))
    assert "status.json" in compared
    assert "audio.flac" not in compared


def test_a_damaged_item_does_not_replace_its_backup(library, settings, place):
    item = add(library, "whole")
    back_up(settings, place)
    item.status_file.path.write_bytes(b"")
    assert back_up(settings, place).problems == ["item 1 is damaged and was left out"]
    restore(settings, place)
    assert titles(library)[2] == "whole"


@pytest.mark.parametrize("number", [errno.EFBIG, errno.EIO])
def test_a_file_that_cannot_be_copied_costs_no_other(library, settings, home, tmp_path, monkeypatch, number):
    first = add(library, "a")
    back_up(settings, str(tmp_path))
    audio = (first.folder / "audio.blocks").read_bytes()
    (first.folder / "audio.blocks").rename(first.folder / "audio.flac")
    for title in "bcd":
        add(library, title)
    copy = shutil.copyfile

    def copy_all_but_flac(source, target):
        if source.suffix == ".flac":
            raise OSError(number, "no way")
        return copy(source, target)

    monkeypatch.setattr(shutil, "copyfile", copy_all_but_flac)
    assert back_up(settings, str(tmp_path)).problems == [
        "the file 'audio.flac' of item 1 was left out: no way"
    ]
    shutil.rmtree(home)
    restore(settings, str(tmp_path))
    assert titles(library) == {1: "a", 2: "b", 3: "c", 4: "d"}
    assert (first.folder / "audio.blocks").read_bytes() == audio


def test_an_incomplete_backup_is_reported(library, settings, home, tmp_path):
    add(library, "a")
    back_up(settings, str(tmp_path / "disk"))
    next(tmp_path.glob("disk/aime-backup/items/*/audio.blocks")).write_bytes(b"cut")
    shutil.rmtree(home)
    done = aime("restore", tmp_path / "disk")
    assert done.returncode == 1
    assert "item 1 of the backup is incomplete" in done.stderr


@pytest.mark.parametrize("known_from", ["fstab", "its place", "the last backup", "the setting"])
def test_the_mount_point_of_a_missing_disk_is_refused(library, tmp_path, monkeypatch, known_from):
    add(library, "a")
    (point := tmp_path / "media" / "usb disk").mkdir(parents=True)
    if known_from == "fstab":
        monkeypatch.setattr(destination, "FSTAB", tmp_path / "fstab")
        destination.FSTAB.write_text("LABEL=usb " + str(point).replace(" ", "\\040") + " ext4 nofail\n")
    elif known_from == "its place":
        monkeypatch.setattr(destination, "REMOVABLE", [point.parent])
    elif known_from == "the last backup":
        with monkeypatch.context() as mounted:
            mounted.setattr(destination.Folder, "shares_disk_with", lambda *_: False)
            back_up(config.load(), str(point))
        shutil.rmtree(point / "aime-backup")
    monkeypatch.setenv("AIME_BACKUP_TO", str(point))
    with pytest.raises(AimeError, match="no disk is mounted at"):
        back_up(config.load(), None if known_from == "the setting" else str(point))
    assert not list(point.iterdir())


@pytest.mark.parametrize("text", ["", "smb://nas/aime", "-e:x", "nas::module"])
def test_what_is_no_place_is_refused(settings, text):
    with pytest.raises(BadInput):
        back_up(settings, text)


def test_restoring_from_where_no_backup_is_fails(settings, place):
    with pytest.raises(AimeError, match=r"no backup|No such file"):
        restore(settings, place)


def test_a_place_that_cannot_be_written_is_named(library, settings, place):
    add(library, "a")
    with pytest.raises(AimeError, match="Büro's disk"):
        back_up(settings, f"{place}/not/there")


def test_a_tilde_means_the_home(library, settings, place, tmp_path, monkeypatch):
    add(library, "a")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    back_up(settings, place.replace(str(tmp_path), "~"))
    assert len(list(tmp_path.glob("Büro's disk/aime-backup/items/*"))) == 1

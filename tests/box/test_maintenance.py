"""Hotspot, backup, restore and the support bundle."""

import configparser
import shutil
import tarfile

import pytest

from aime_appliance import config
from aime_appliance.records import Origin, Status

PROFILE = "etc/NetworkManager/system-connections/aime-hotspot.nmconnection"


def hotspot_security(box):
    profile = configparser.ConfigParser()
    profile.read(box.root / PROFILE)
    return profile["wifi-security"]


def test_the_hotspot_is_wpa2_with_a_password_of_its_own(box):
    box.steer(adapters="ethernet\nwifi\n")
    output = box.run("hotspot", "on")
    security = hotspot_security(box)
    assert (security["key-mgmt"], security["proto"], security["pairwise"]) == ("wpa-psk", "rsn;", "ccmp;")
    assert len(security["psk"]) == 16
    assert security["psk"] in output
    assert security["psk"] not in str(box.calls())
    assert (box.root / PROFILE).stat().st_mode & 0o777 == 0o600
    assert box.run("hotspot", "on") == box.run("hotspot", "show") == output

    assert box.run("hotspot", "off") == box.run("hotspot", "off")
    assert "is off" in box.run("hotspot", "show", status=1)
    box.run("hotspot", "on")
    assert hotspot_security(box)["psk"] != security["psk"]


def test_a_hotspot_that_is_still_starting_and_then_fails_is_an_error_and_is_removed(box):
    box.steer(adapters="wifi\n", connections="aime-hotspot:activating\n", failing="nmcli connection up")
    assert "could not start" in box.run("hotspot", "on", status=1)
    assert not box.files()


def test_a_board_without_wifi_gets_no_hotspot(box):
    box.steer(adapters="ethernet\n")
    assert "no Wi-Fi adapter" in box.run("hotspot", "on", status=1)
    assert not box.files()


@pytest.fixture
def item(installed):
    from aime_appliance.library.items import Library

    item = Library(config.load()).add(Origin(kind="transcript", name="Merger with Acme.txt", created=1))
    item.source.write_text("We sell on Friday.")
    item.status_file.write(Status(state="done", title="Selling the Übersee plant"))
    return item


def test_backup_wipe_restore(installed, item):
    disk = installed.put("mnt/my disk/other").parent
    before = {path.name: path.read_bytes() for path in item.folder.iterdir()}
    assert "every hour" in installed.run("backup", disk)
    assert config.load().backup_to == str(disk)
    shutil.rmtree(installed.home / "library")
    installed.run("restore")
    assert {path.name: path.read_bytes() for path in item.folder.iterdir()} == before
    installed.run("backup", "--off")
    assert "name a folder" in installed.run("backup", status=2)


def test_a_new_place_that_fails_leaves_the_hourly_backup_where_it_was(installed, item):
    old, new = (installed.put(f"mnt/{name}/other").parent for name in ("old", "new"))
    installed.run("backup", old)
    installed.steer(failing="start aime-backup.service")
    assert f"stays at {old}" in installed.run("backup", new, status=1)
    assert config.load().backup_to == str(old)


@pytest.mark.parametrize("place", ["/tmp/backup", "smb://nas/backup"])
def test_a_place_that_the_hourly_backup_cannot_reach_is_refused(installed, place):
    installed.run("backup", place, status=2)
    assert not config.load().backup_to


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_support_bundle_holds_nothing_private(installed, item, encoding):
    config.path().write_text(
        'LLM-KEY="sk-hush" # mine\r\nbackup_to = \'anna@nas:aime\'\ncooling = "fan"\n'
        'llm_url = "http://Tower.local:8080/v1"\nbroken line',
        encoding,
    )
    installed.steer(
        journal="cannot read Merger with Acme.txt; Selling the Übersee plant; key sk-hush refused; "
        "http://bob:letmein@10.0.0.2/v1; anna@nas:aime is full; watchdog timeout; "
        "anna@nas: Permission denied; connect to host nas port 22; the LLM server at tower.local:8080 is down"
    )
    installed.run("support-bundle")
    with tarfile.open(installed.state / "aime-support.tar.gz") as bundle:
        text = b"".join(bundle.extractfile(member).read() for member in bundle if member.isfile()).decode()
    private = ("Acme", "Übersee", "Friday", "hush", "letmein", "anna@", "host nas", "tower")
    assert [word for word in private if word in text] == []
    for useful in ("watchdog timeout", "cooling = fan", "llm_key = [private]", "000001 done"):
        assert useful in text

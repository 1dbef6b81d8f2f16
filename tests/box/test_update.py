import os
import subprocess

import pytest

UNIT = "usr/local/lib/systemd/system/aime-extra.service"


def new_version(box, mark="new"):
    (box.checkout / "docs" / mark).touch()
    (box.checkout / "systemd/units/aime-extra.service").touch()


def test_update_switches_and_rollback_goes_back_once(installed):
    old = installed.current.readlink()
    new_version(installed)
    installed.run("update", installed.checkout)
    assert (installed.current / "docs/new").exists()
    assert (installed.root / UNIT).exists()
    installed.run("update", "--rollback")
    assert "no earlier version" in installed.run("update", "--rollback", status=1)
    assert installed.current.readlink() == old
    assert not (installed.root / UNIT).exists()


@pytest.mark.parametrize("fault", ["does-not-start", "keeps-crashing"])
def test_a_version_that_does_not_hold_is_rolled_back(installed, fault):
    old = installed.current.readlink()
    new_version(installed, fault)
    assert "the old one is running again" in installed.run("update", installed.checkout, status=1)
    assert installed.current.readlink() == old
    assert not (installed.root / UNIT).exists()
    assert installed.calls("systemctl")[-1].startswith("systemctl start aime.target")


def test_failed_updates_neither_pile_up_nor_cost_the_way_back(installed):
    first = installed.current.readlink()
    new_version(installed)
    installed.run("update", installed.checkout)
    for fault in ("does-not-start", "keeps-crashing"):
        new_version(installed, fault)
        installed.run("update", installed.checkout, status=1)
    assert len(list((installed.root / "opt/aime/releases").iterdir())) == 3
    installed.run("update", "--rollback")
    assert installed.current.readlink() == first


def test_a_version_that_does_not_build_leaves_the_units_running(installed):
    new_version(installed)
    installed.steer(failing="pip install")
    assert "nothing was changed" in installed.run("update", installed.checkout, status=1)
    assert not installed.calls("systemctl")


def states_before_each_stop(box):
    calls = box.calls(("the meeting is", "systemctl stop aime-*"))
    words = " ".join("|" if call.startswith("systemctl") else call.split()[-1] for call in calls)
    return [part.split() for part in words.split("|")[:-1]]


@pytest.mark.parametrize("script", ["update", "install", "uninstall"])
def test_nothing_stops_until_the_meeting_is_over(installed, script):
    new_version(installed)
    installed.steer(recorder="open\nopen\n")
    output = installed.run(script, *[installed.checkout][: script == "update"])
    assert output.count("Waiting until it ends") == 1
    assert states_before_each_stop(installed) == [["open", "open", "closed"]]


def test_a_rollback_waits_for_a_meeting_that_began_under_the_new_version(installed):
    new_version(installed, "keeps-crashing")
    installed.steer(recorder="closed\nopen\n")
    installed.run("update", installed.checkout, status=1)
    assert states_before_each_stop(installed) == [["closed"], ["open", "closed"]]


def test_a_recorder_that_is_restarting_counts_as_recording_while_its_lease_is_fresh(installed):
    new_version(installed)
    lease = installed.put("var/lib/aime/library/items/000001/recording.lease")
    installed.steer(recorder="unknown")
    assert "Waiting" in installed.run("update", installed.checkout)
    os.utime(lease, (0, 0))
    installed.steer(recorder="unknown")
    assert "Waiting" not in installed.run("update", "--rollback")


def test_update_pulls_the_checkout_that_was_installed(installed, tmp_path):
    def git(folder, *arguments):
        subprocess.run(
            ["git", "-C", folder, "-c", "user.name=A", "-c", "user.email=a@b", *arguments], check=True
        )

    assert "not a Git checkout" in installed.run("update", status=2)
    upstream = installed.checkout.rename(tmp_path / "upstream")
    git(upstream, "init")
    git(upstream, "add", ".")
    git(upstream, "commit", "-m", "One")
    git(tmp_path, "clone", upstream, installed.checkout)
    (upstream / "README.md").write_text("Two")
    git(upstream, "commit", "-am", "Two")
    installed.run("update")
    assert (installed.current / "README.md").read_text() == "Two"


def test_only_two_releases_are_kept(installed):
    for mark in "ab":
        new_version(installed, mark)
        installed.run("update", installed.checkout)
    assert len(list((installed.root / "opt/aime/releases").iterdir())) == 2

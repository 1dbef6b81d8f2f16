"""systemd's own checks of the units. tests/guest runs them for real."""

import configparser
import shutil
import subprocess

import pytest

from tests.support import ROOT

UNITS = ROOT / "systemd/units"
SERVICES = sorted(path.name for path in UNITS.glob("*.service"))


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """systemd's own units and ours, with an empty file for each program that they name."""
    root = tmp_path_factory.mktemp("root")
    shutil.copytree("/usr/lib/systemd/system", root / "usr/lib/systemd/system", symlinks=True)
    shutil.copytree(UNITS, root / "etc/systemd/system")
    for program in ("opt/aime/current/venv/bin/python", "opt/aime/current/venv/bin/aime"):
        (root / program).parent.mkdir(parents=True, exist_ok=True)
        (root / program).touch(0o755)
    return root


def analyse(root, *arguments):
    done = subprocess.run(["systemd-analyze", f"--root={root}", *arguments], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def service_section(name):
    unit = configparser.ConfigParser(strict=False, interpolation=None)
    unit.read([UNITS / name, UNITS / "aime-.service.d/sandbox.conf"])
    return unit["Service"]


def test_every_unit_verifies(root):
    names = [path.name for path in UNITS.iterdir() if path.is_file()]
    assert analyse(root, "verify", "--recursive-errors=no", "--man=no", *names) == (0, "")


def test_a_misspelt_key_in_the_shared_sandbox_would_be_noticed(root, tmp_path):
    copy = shutil.copytree(root, tmp_path / "root", symlinks=True)
    (copy / "etc/systemd/system/aime-.service.d/typo.conf").write_text("[Service]\nProtectHoem=yes\n")
    assert "ProtectHoem" in analyse(copy, "verify", "--recursive-errors=no", "--man=no", SERVICES[0])[1]


@pytest.mark.parametrize("service", SERVICES)
def test_exposure_is_at_most_three(root, service):
    status, report = analyse(root, "security", "--offline=true", "--threshold=30", service)
    assert status == 0, report
    assert "Overall exposure level" in report


def test_only_the_recorder_may_open_the_microphone():
    texts = {name: (UNITS / name).read_text() for name in SERVICES}
    assert [name for name, text in texts.items() if "char-alsa" in text] == ["aime-recorder.service"]
    assert {service_section(name)["DevicePolicy"] for name in SERVICES} == {"closed"}


def test_most_services_have_no_network():
    offline = [name for name in SERVICES if service_section(name)["RestrictAddressFamilies"] == "AF_UNIX"]
    assert {"aime-clock.service", "aime-recorder.service", "aime-worker.service"} <= set(offline)


def test_a_hung_recorder_is_back_in_time_to_continue_its_meeting():
    from aime_appliance.library.recording import RESTART_SECONDS

    unit = service_section("aime-recorder.service")
    assert sum(map(unit.getint, ["WatchdogSec", "TimeoutAbortSec", "RestartSec"])) < RESTART_SECONDS / 2


def test_every_user_and_group_that_a_unit_names_gets_created(tmp_path):
    (tmp_path / "etc").mkdir()
    subprocess.run(["systemd-sysusers", f"--root={tmp_path}", ROOT / "systemd/sysusers.conf"], check=True)
    users, groups = (
        {line.partition(":")[0] for line in (tmp_path / "etc" / name).read_text().splitlines()}
        for name in ("passwd", "group")
    )
    assert users == {name.removesuffix(".service") for name in SERVICES}
    for unit in map(service_section, SERVICES):
        assert {unit["Group"], *unit.get("SupplementaryGroups", "").split()} <= groups

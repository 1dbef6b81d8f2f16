import subprocess

import pytest

from aime_appliance import config


def make_board(box, name="radxa,rock-5b", driver="0.9.8"):
    box.put("proc/device-tree/compatible", f"{name}\0rockchip,rk3588\0")
    if driver:
        box.put("sys/module/rknpu/version", f"{driver}\n")


def test_install_fetches_models_starts_the_units_and_ends_with_the_doctor_and_a_link(box):
    output = box.run("install")
    assert box.calls("aime models")
    assert box.calls("systemctl start aime.target")
    assert box.calls()[-2:] == ["aime doctor", "aime pair"]
    assert (box.root / "etc/avahi/services/aime.service").exists()
    assert (box.root / "usr/local/bin/aime").exists()
    assert (box.root / "usr/local/lib/systemd/system/aime-.service.d/sandbox.conf").exists()
    assert config.load().models_folder == box.home / "models"
    assert "so that anna can use" in output


def test_install_puts_the_npus_library_where_the_toolkit_looks(box):
    make_board(box)
    assert "could not be set up" in box.run("install")
    box.put("var/lib/aime/models/rockchip-runtime/librknnrt.so", "pinned")
    assert "could not be set up" not in box.run("install")
    assert (box.root / "usr/lib/librknnrt.so").read_text() == "pinned"


def test_a_second_run_changes_and_stops_nothing(box):
    make_board(box)
    box.put("boot/armbianEnv.txt", "verbosity=1\n")
    box.run("install")
    before = box.files()
    box.run("install")
    assert box.files() == before
    assert not box.calls("systemctl stop") + box.calls("python -m pip") + box.calls("usermod")


@pytest.mark.parametrize(
    ("driver", "notice"),
    [(None, "no rknpu driver"), ("0.9.6", "is 0.9.6 and 0.9.8 is needed"), ("0.9.8", None), ("0.9.10", None)],
)
def test_a_fallback_to_the_cpu_is_announced(box, driver, notice):
    make_board(box, driver=driver)
    output = box.run("install")
    assert ("run on the CPU" in output) == bool(notice)
    assert (notice or "") in output
    assert box.calls("python -m pip")[0].endswith("[npu]") == (not notice)


@pytest.mark.parametrize(
    ("name", "pin"),
    [("5b", "GPIO3_A7"), ("5b-plus", "GPIO3_A7"), ("5a", "GPIO1_B4"), ("5c", "GPIO1_B4")],
)
def test_each_board_gets_its_own_overlay_on_radxa_os(box, name, pin):
    make_board(box, f"radxa,rock-{name}")
    box.put("boot/dtbo/other.dtbo")
    assert "Reboot to switch on" in box.run("install")
    assert pin in subprocess.check_output(
        ["fdtget", box.root / "boot/dtbo/aime.dtbo", "/metadata", "exclusive"], text=True
    )
    assert box.calls("u-boot-update")


def test_another_board_gets_no_overlay(box):
    make_board(box, "radxa,rock-5-itx")
    box.put("boot/dtbo/other.dtbo")
    assert "no overlay for this board" in box.run("install")
    assert not (box.root / "boot/dtbo/aime.dtbo").exists()


@pytest.mark.parametrize(
    ("saved", "own"),
    [
        ("rootdev=UUID=1", []),
        ("rootdev=UUID=1\nuser_overlays=\n", []),
        ("user_overlays=fan  aime-old\r\nrootdev=UUID=1\n", ["fan", "aime-old"]),
    ],
)
def test_armbians_other_boot_settings_survive_install_and_uninstall(box, saved, own):
    make_board(box)
    boot = box.put("boot/armbianEnv.txt", saved)
    box.run("install")
    assert boot.read_text() == f"rootdev=UUID=1\nuser_overlays={' '.join([*own, 'aime'])}\n"
    box.run("uninstall")
    assert boot.read_text() == "rootdev=UUID=1\n" + (f"user_overlays={' '.join(own)}\n" if own else "")


def test_only_missing_packages_are_installed_and_never_a_newer_systemd(box):
    box.steer(missing="rsync", apt_plan="Inst libsystemd0 [252.1] (252.2 Debian)\n")
    assert "would upgrade systemd" in box.run("install", status=1)
    assert (box.state / "missing").exists()
    box.steer(apt_plan="Inst rsync (3.2.7 Debian)\n")
    box.run("install")
    assert box.calls("apt-get install")[-1].endswith("--no-remove rsync")


@pytest.mark.parametrize("step", ["pip install", "aime --version", "aime models"])
def test_a_failed_install_goes_on_when_run_again(box, step):
    box.steer(failing=step)
    box.run("install", status=1)
    assert not box.current.exists()
    (box.state / "failing").unlink()
    box.run("install")
    assert (box.current / "complete").exists()


def test_an_old_python_is_refused_before_anything_changes(box):
    box.steer(failing="version_info")
    assert "Python 3.11" in box.run("install", status=1)
    assert not (box.root / "opt").exists()


@pytest.mark.parametrize(
    "script", ["install", "update", "uninstall", "backup", "restore", "hotspot", "support-bundle"]
)
def test_usage_and_missing_rights_are_explained(box, script):
    box.steer(uid="1000")
    assert f"Usage: sudo scripts/{script}" in box.run(script, "--help")
    assert "unexpected '--force'" in box.run(script, "--force", status=2)
    assert "as root" in box.run(script, *["on"][: script == "hotspot"], status=1)
    assert not box.files()


def test_uninstall_keeps_the_data_unless_told_otherwise(installed):
    installed.put("var/lib/aime/library/items/000001/audio.flac", "sound")
    foreign = installed.put("usr/local/lib/systemd/system/other.service")
    for _ in range(2):
        installed.run("uninstall")
        assert {path for path in installed.files() if not path.startswith("run/")} == {
            "var/lib/aime/config.toml",
            "var/lib/aime/library/items/000001/audio.flac",
            str(foreign.relative_to(installed.root)),
        }
        assert not installed.calls("userdel")
    for _ in range(2):
        installed.run("uninstall", "--delete-data")
        assert not installed.home.exists()


def test_deleting_the_data_reaches_a_library_on_another_disk(installed):
    audio = installed.put("mnt/vault/library/items/000001/audio.flac")
    (installed.home / "library").rmdir()
    (installed.home / "library").symlink_to(installed.root / "mnt/vault/library")
    installed.run("uninstall", "--delete-data")
    assert not audio.exists()

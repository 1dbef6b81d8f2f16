"""The overlays, applied to the Rock 5 device trees of Debian's kernel, which tests/box/setup.sh fetches."""

import shutil
import subprocess

import pytest

from tests.support import ROOT

KEY_RECORD = 167
ACTIVE_HIGH, ACTIVE_LOW = 0, 1
BANKS = {1: "/pinctrl/gpio@fec20000", 3: "/pinctrl/gpio@fec40000", 4: "/pinctrl/gpio@fec50000"}
# The boards' own trees have these labels. Debian builds its trees without any.
LABELS = {
    **{f"gpio{bank}": path for bank, path in BANKS.items()},
    "pinctrl": "/pinctrl",
    "pcfg_pull_up": "/pinctrl/pcfg-pull-up",
    "pcfg_pull_none": "/pinctrl/pcfg-pull-none",
    "wdt": "/watchdog@feaf0000",
}
# Bank and line of header pins 33 and 15, from Radxa's pin tables.
BOARDS = {
    "rock-5b": ("rk3588-rock-5b.dtb", (3, 7), (3, 16)),
    "rock-5a": ("rk3588s-rock-5a.dtb", (1, 12), (4, 12)),
}


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


class Tree:
    def __init__(self, path):
        self.path = path

    def text(self, node, name):
        return run("fdtget", "--default=", self.path, node, name)

    def numbers(self, node, name):
        return [int(word) for word in run("fdtget", "-tu", "--default=", self.path, node, name).split()]

    def handle(self, node):
        (handle,) = self.numbers(node, "phandle")
        return handle


@pytest.fixture(params=BOARDS)
def board(request):
    return request.param


@pytest.fixture
def tree(board, tmp_path):
    base = Tree(shutil.copy(ROOT / ".cache/device-trees" / BOARDS[board][0], tmp_path))
    for unused_handle, (label, path) in enumerate(LABELS.items(), 5000):
        run("fdtput", "-p", "-ts", base.path, "/__symbols__", label, path)
        if not base.numbers(path, "phandle"):
            run("fdtput", base.path, path, "phandle", str(unused_handle))
    run("fdtput", "-ts", base.path, LABELS["wdt"], "status", "disabled")  # as in the vendor's tree
    run("dtc", "-@", "-o", tmp_path / "aime.dtbo", ROOT / "overlays" / f"{board}.dts")
    run("fdtoverlay", "-i", base.path, "-o", tmp_path / "applied.dtb", tmp_path / "aime.dtbo")
    return Tree(tmp_path / "applied.dtb")


def test_the_button_is_pin_33_pulled_up(board, tree, settings):
    bank, line = BOARDS[board][1]
    pin = "/pinctrl/aime/aime-button-pin"
    assert tree.text("/aime-button", "compatible") == "gpio-keys"
    assert tree.text("/aime-button", "label") == settings.button_device
    assert tree.numbers("/aime-button/record", "linux,code") == [KEY_RECORD]
    assert tree.numbers("/aime-button/record", "gpios") == [tree.handle(BANKS[bank]), line, ACTIVE_LOW]
    assert tree.numbers("/aime-button", "pinctrl-0") == [tree.handle(pin)]
    assert tree.numbers(pin, "rockchip,pins") == [bank, line, 0, tree.handle(LABELS["pcfg_pull_up"])]


def test_the_led_is_pin_15(board, tree, settings):
    bank, line = BOARDS[board][2]
    pin = "/pinctrl/aime/aime-led-pin"
    assert tree.text("/aime-leds", "compatible") == "gpio-leds"
    assert tree.text("/aime-leds/status-led", "label") == settings.led
    assert tree.numbers("/aime-leds/status-led", "gpios") == [tree.handle(BANKS[bank]), line, ACTIVE_HIGH]
    assert tree.numbers("/aime-leds", "pinctrl-0") == [tree.handle(pin)]
    assert tree.numbers(pin, "rockchip,pins") == [bank, line, 0, tree.handle(LABELS["pcfg_pull_none"])]


def test_the_watchdog_is_on(tree):
    assert "snps,dw-wdt" in tree.text(LABELS["wdt"], "compatible")
    assert tree.text(LABELS["wdt"], "status") == "okay"


def test_no_other_device_switches_these_lines(board, tree):
    source = run("dtc", "-q", "-O", "dts", tree.path)
    for bank, line in BOARDS[board][1:]:
        users = [text for text in source.splitlines() if "gpio" in text.partition("=")[0]]
        assert sum(f"<{tree.handle(BANKS[bank]):#04x} {line:#04x} " in text for text in users) == 1

"""The maintenance scripts, for real. Uninstall comes last."""

import re

from aime_appliance.library.recording import Recording
from tests.guest import sound
from tests.guest.box import SCRIPTS

INVOCATION = "systemctl show --property=InvocationID aime-recorder"


def test_install_announced_the_cpu_and_is_safe_to_repeat(box):
    assert "will run on the CPU" in box.read("/srv/install.log")
    assert "user_overlays=aime" in box.read("/boot/armbianEnv.txt")
    before = box.run(INVOCATION)
    box.run("/srv/aime/scripts/install --no-models")
    assert box.run(INVOCATION) == before


def test_the_support_bundle_has_the_logs_and_no_words(box):
    box.transcribe("The zeppelin is sold.")
    text = box.run(f"{SCRIPTS}/support-bundle /tmp/bundle.tgz >/dev/null; tar -xzOf /tmp/bundle.tgz")
    assert "Started aime-recorder.service" in text
    assert [word for word in ("zeppelin", "talk.txt", box.token) if word.lower() in text.lower()] == []


def test_a_phone_joins_the_hotspot_on_simulated_radios(box):
    box.run("modprobe mac80211_hwsim radios=2; systemctl start wpa_supplicant NetworkManager")
    try:
        box.wait(lambda: "wlan1:disconnected" in box.attempt("nmcli --get-values DEVICE,STATE device")[1])
        box.run("nmcli device set wlan1 managed no")  # the phone's
        shown = box.run(f"{SCRIPTS}/hotspot on")
        assert box.run(f"{SCRIPTS}/hotspot on") == box.run(f"{SCRIPTS}/hotspot show") == shown
        name, password = re.findall(r"(?:Network|Password): +(\S+)", shown)
        box.run(f"""wpa_passphrase {name} {password} >/tmp/phone.conf
            systemd-run --unit=phone wpa_supplicant -i wlan1 -C /run/phone -c /tmp/phone.conf""")
        link = "wpa_cli -p /run/phone -i wlan1 status"
        box.wait(lambda: "wpa_state=COMPLETED" in box.attempt(link)[1], seconds=180)
        assert {"freq=2437", "key_mgmt=WPA2-PSK", "pairwise_cipher=CCMP"} <= set(box.run(link).splitlines())
        assert "obtained from 10.42.0.1" in box.run("busybox udhcpc -i wlan1 -n -q -t 20 -s /bin/true")
        assert "https://10.42.0.1/" in box.aime("pair")
        box.run(f"{SCRIPTS}/hotspot off")
        box.wait(lambda: "mode=AP" not in box.run("wpa_cli -i wlan0 status"), seconds=180)
    finally:
        box.attempt("systemctl stop phone NetworkManager wpa_supplicant")


def test_a_broken_update_waits_for_the_meeting_and_is_rolled_back(box, room):
    release = box.run("readlink /opt/aime/current")
    box.press()
    box.record_for(1)
    box.run(f"""rm -rf /tmp/broken; cp -r /srv/aime /tmp/broken
        echo 'raise SystemExit(1)' >/tmp/broken/aime_appliance/worker/__main__.py
        ({SCRIPTS}/update --no-models /tmp/broken || true; echo ended) >/tmp/update.log 2>&1 &""")
    box.wait(lambda: any(word in box.read("/tmp/update.log") for word in ("Waiting", "ended")), 1500, every=3)
    box.record_for(15)
    box.stop()
    box.wait(lambda: "ended" in box.read("/tmp/update.log"), every=3)
    print(log := box.read("/tmp/update.log"))
    assert "the old one is running again" in log
    assert box.run("readlink /opt/aime/current") == release
    item = box.finished(box.ids()[-1])
    assert (len(sound.stretches(sound.samples_of(item))), Recording(item).gaps) == (1, [])
    assert item.status.state == "done"


def test_a_sound_update_is_pulled_and_can_be_taken_back(box):
    version, items = box.aime("--version"), box.checksums()
    box.run(f"{SCRIPTS}/update --no-models")
    assert box.aime("--version").endswith(" 99")
    assert box.status()["down"] == {}
    box.run(f"{SCRIPTS}/update --rollback")
    assert (box.aime("--version"), box.checksums()) == (version, items)
    assert box.status()["down"] == {}


def test_uninstall(box):
    before = box.checksums()
    box.run(f"{SCRIPTS}/uninstall; /srv/aime/scripts/uninstall")
    assert box.checksums() == before
    assert (
        box.run("ps -eo user:20 | sed -n /aime/p; systemctl list-units --no-legend --state=active 'aime*'")
        == ""
    )
    box.run("/srv/aime/scripts/uninstall --delete-data; /srv/aime/scripts/uninstall --delete-data")
    assert box.run("find /etc /opt /usr/local /var/lib /boot -name '*aime*'") == ""
    assert "aime" not in box.run("cat /etc/passwd /etc/group /boot/armbianEnv.txt")

"""The maintenance scripts, for real. Uninstall comes last."""

from aime_appliance.library.recording import Recording
from tests.guest import sound
from tests.guest.box import ITEMS, SCRIPTS

CHECKSUMS = f"cd {ITEMS} && find . -type f | sort | xargs sha256sum"
INVOCATION = "systemctl show --property=InvocationID aime-recorder"


def test_install_announced_the_cpu_and_is_safe_to_repeat(box):
    print(log := box.read("/srv/install.log"))
    assert "will run on the CPU" in log
    assert "user_overlays=aime" in box.read("/boot/armbianEnv.txt")
    before = box.run(INVOCATION)
    box.run("/srv/aime/scripts/install --no-models")
    assert box.run(INVOCATION) == before


def test_backup_wipe_restore(box):
    for number in box.ids():
        box.finished(number)
    box.run(f"mkdir -p /mnt/disk; mount -t tmpfs -o mode=755 disk /mnt/disk; {SCRIPTS}/backup /mnt/disk")
    box.run("echo 'Anna: The hourly backup takes this one.' >/tmp/later.txt")
    box.aime("transcribe /tmp/later.txt")
    before = box.run(CHECKSUMS)
    box.run("systemctl is-active aime-backup.timer; systemctl start aime-backup.service")
    box.run("""systemctl stop aime-recorder aime-worker aime.target
        find /var/lib/aime/library -mindepth 1 -delete
        systemctl start aime.target""")
    box.run(f"{SCRIPTS}/restore")
    print(f"{len(box.ids())} items restored")
    assert box.run(CHECKSUMS) == before
    assert box.run(f"find {ITEMS} ! -group aime -o ! -perm -g+rw") == ""
    box.run(f"{SCRIPTS}/backup --off; umount /mnt/disk")


def test_the_support_bundle_has_the_logs_and_no_words(box):
    box.run("echo 'Anna: The zeppelin is sold.' >/tmp/zeppelin.txt")
    box.aime("transcribe /tmp/zeppelin.txt")
    text = box.run(f"{SCRIPTS}/support-bundle /tmp/bundle.tgz >/dev/null; tar -xzOf /tmp/bundle.tgz")
    assert "Started aime-recorder.service" in text
    assert "zeppelin" not in text.lower()


def test_the_hotspot_comes_up_on_a_simulated_radio(box):
    box.run("modprobe mac80211_hwsim radios=1; systemctl start wpa_supplicant NetworkManager")
    box.wait(lambda: "wifi:disconnected" in box.attempt("nmcli --get-values TYPE,STATE device")[1])
    assert box.run(f"{SCRIPTS}/hotspot on") == box.run(f"{SCRIPTS}/hotspot on")
    radio = box.run("wpa_cli -i wlan0 status").splitlines()
    assert {"mode=AP", "key_mgmt=WPA2-PSK", "pairwise_cipher=CCMP", "ip_address=10.42.0.1"} <= set(radio)
    box.run(f"{SCRIPTS}/hotspot off")
    box.wait(lambda: "mode=AP" not in box.run("wpa_cli -i wlan0 status"))
    box.run("systemctl stop NetworkManager wpa_supplicant")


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


def test_a_sound_update_stays(box):
    box.run(f"""rm -rf /tmp/next; cp -r /srv/aime /tmp/next
        echo '__version__ = "99"' >>/tmp/next/aime_appliance/__init__.py
        {SCRIPTS}/update --no-models /tmp/next""")
    assert box.aime("--version").endswith(" 99")
    assert box.status()["down"] == {}


def test_uninstall(box):
    before = box.run(CHECKSUMS)
    box.run(f"{SCRIPTS}/uninstall; /srv/aime/scripts/uninstall")
    assert box.run(CHECKSUMS) == before
    assert (
        box.run("ps -eo user:20 | sed -n /aime/p; systemctl list-units --no-legend --state=active 'aime*'")
        == ""
    )
    box.run("/srv/aime/scripts/uninstall --delete-data; /srv/aime/scripts/uninstall --delete-data")
    assert box.run("find /etc /opt /usr/local /var/lib /boot -name '*aime*'") == ""
    assert "aime" not in box.run("cat /etc/passwd /etc/group /boot/armbianEnv.txt")

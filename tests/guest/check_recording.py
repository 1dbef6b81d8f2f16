"""A meeting, from the USB socket and the button to the minutes."""

import json

from aime_appliance.library.recording import Recording
from tests.guest import sound

LED = "/sys/class/leds/aime-led/brightness"


def test_plug_in_press_speak_press(box):
    assert "no microphone found: plug one in" in box.wait(box.status)["warnings"]
    box.run("""modprobe vhci-hcd; modprobe snd-usb-audio
        systemd-run --unit=microphone --slice=-.slice --property=CPUWeight=10000 --nice=-20 \\
            python3 /srv/guest/usb_microphone.py /srv/room.raw""")
    try:
        box.wait(lambda: (box.status().get("recorder") or {}).get("microphone") == "Table Mic")
        box.press()
        box.record_for(10)
        assert box.read(LED) == "1"
        box.stop()
        item = box.finished(box.ids()[-1])
    finally:
        box.run("systemctl stop microphone")
    (start, end), *others = sound.stretches(sound.samples_of(item))
    print(f"kept {start} to {end} s of the sound, bit for bit")
    assert (others, Recording(item).gaps) == ([], [])
    assert start < 0.3
    assert end >= 10
    assert item.status.state == "done"
    assert len(item.transcript.read().passages) >= 1
    assert json.loads(box.aime("list --json"))[0]["id"] == item.id
    assert json.loads(box.aime(f"show {item.id} --format json"))["id"] == item.id


def test_the_owner_imports_a_file_from_a_folder_that_the_services_cannot_see(box):
    assert "budget report" in box.transcribe("I will send the budget report on Friday.")
    number = box.ids()[-1]
    box.aime(f"delete {number} </dev/null --yes")
    assert number not in box.ids()


def test_a_usb_key_serves_as_the_button(box, room):
    box.aime("config set button_device 'PCsensor FootSwitch Keyboard'")
    box.aime("config set button_key KEY_B")
    box.run("""systemctl restart aime-recorder; modprobe uinput; mkfifo /run/foot
        systemd-run --unit=foot-switch python3 /srv/guest/foot_switch.py /run/foot""")
    try:
        box.wait(lambda: (box.status().get("recorder") or {}).get("button"))
        box.run("echo >/run/foot")
        box.record_for(3)
        box.run("echo >/run/foot")
        box.wait(lambda: box.captured() is None, seconds=60)
        assert box.finished(box.ids()[-1]).origin.kind == "recording"
    finally:
        box.run("""systemctl stop foot-switch; rm /run/foot
            sed -i /^button_/d /var/lib/aime/config.toml; systemctl restart aime-recorder""")

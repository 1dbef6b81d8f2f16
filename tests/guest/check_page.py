"""What the page does from inside its sandbox."""

import json

from PIL import Image, ImageDraw, ImageFont

from tests.guest.machine import SHARE

SENTENCE = "The council approved the new bridge over the river on Monday."


def ask(box, method, path, pipe="</dev/null"):
    return box.run(f"python3 /srv/guest/phone.py {box.token} {method} '{path}' {pipe}")


def test_it_is_announced_and_served_over_https(box):
    assert "https://" in box.read("/srv/install.log")
    box.wait(lambda: "successfully established" in box.run("journalctl --boot --unit=avahi-daemon"))
    assert json.loads(ask(box, "GET", "/api/status"))["down"] == {}
    box.run("busybox ip link add lan type dummy; busybox ip address add 192.168.78.2/24 dev lan")
    box.run("busybox ip link set lan up")
    assert "https://192.168.78.2/" in box.aime("pair")


def test_a_phone_changes_a_setting_and_the_date(box):
    ask(box, "PATCH", "/api/settings", """<<<'{"max_hours": 11}'""")
    assert "max_hours = 11" in box.read("/var/lib/aime/config.toml")
    assert json.loads(ask(box, "GET", "/api/clock"))["settable"]
    ask(box, "PUT", "/api/clock", """<<<'{"now": 1900000000}'""")
    assert box.run("date +%Y-%m") == "2030-03"


def test_a_scan_is_uploaded_read_found_and_shown(box):
    scan = Image.new("L", (1700, 500), "white")
    ImageDraw.Draw(scan).text((100, 200), SENTENCE, font=ImageFont.load_default(40))
    scan.save(SHARE / "scan.pdf", resolution=200)
    box.share("cp /mnt/share/scan.pdf /tmp/")
    number = json.loads(ask(box, "POST", "/api/items?name=scan.pdf", "</tmp/scan.pdf"))["id"]
    item = box.finished(number)
    assert item.status.state == "done"
    assert SENTENCE in [passage.text for passage in item.transcript.read().passages]
    assert "approved the new bridge" in ask(box, "GET", "/api/search?q=bridge")
    assert "PNG" in ask(box, "GET", f"/api/items/{number}/pages/1.png")[:4]
    assert ask(box, "GET", f"/api/items/{number}/minutes.pdf").startswith("%PDF")

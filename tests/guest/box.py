"""The guest as an Aime box."""

import json
import re
import shutil
from functools import cached_property, partial

from aime_appliance.library.item import Item
from aime_appliance.records import FINAL_STATES, SAMPLE_RATE
from tests.guest import sound
from tests.guest.machine import SHARE, Machine

SERVICES = ["recorder", "arbiter", "worker", "web"]
ITEMS = "/var/lib/aime/library/items"
SCRIPTS = "/opt/aime/current/scripts"


class Box(Machine):
    def install(self):
        """With the real arbiter, which then gives way to one with stand-in models."""
        (SHARE / "room.raw").write_bytes(sound.ROOM.tobytes())
        self.share("cp /mnt/share/room.raw /srv/")
        self.run("systemctl is-system-running --wait; ldconfig")  # no package has run its own scripts
        self.run("""set -o pipefail
            install -D -m 644 /srv/guest/slow-machine.conf -t /etc/systemd/system/aime-.service.d
            SUDO_USER=owner /srv/aime/scripts/install --no-models 2>&1 | tee /srv/install.log
            install -D -m 644 /srv/guest/stand-in-models.conf -t /etc/systemd/system/aime-arbiter.service.d
            systemctl daemon-reload; systemctl restart aime-arbiter; touch /srv/installed; sync""")

    def share(self, command):
        return self.run(f"mountpoint -q /mnt/share || mount /mnt/share; {command}")

    def aime(self, arguments):
        """As the owner, who is not root."""
        return self.run(
            f"setpriv --reuid=owner --regid=users --init-groups env HOME=/nonexistent aime {arguments}"
        )

    @cached_property
    def token(self):
        return self.aime("pair --token")

    def status(self):
        """From the page, as the command takes seconds to start here."""
        header = f"Authorization: Bearer {self.token}"
        status, text = self.attempt(f"busybox wget -qO- --header '{header}' 127.0.0.1:8480/api/status")
        return {} if status else json.loads(text)

    def wait_for_services(self, *names):
        for name in names or SERVICES:
            self.wait(partial(self.succeeds, f"systemctl is-active aime-{name}"), every=2)

    def play_room(self):
        """Into the loopback card, with a buffer that outlasts any stall of the guest."""
        self.run("""modprobe snd-aloop; udevadm settle --timeout=900
            recorder=$(systemctl show --value --property=MainPID aime-recorder)
            until readlink /proc/$recorder/fd/* | grep -q /dev/input; do sleep 1; done
            aplay -q -D hw:0,1 -f S16_LE -r 16000 --buffer-size=480000 /srv/room.raw >/dev/null 2>&1 &
            echo $! >/run/aplay.pid""")
        self.wait(lambda: "RUNNING" in self.read("/proc/asound/card0/pcm1p/sub0/status"), every=0.2)

    def end_room(self):
        self.run("kill $(cat /run/aplay.pid)")
        self.wait(lambda: self.succeeds("modprobe -r snd-aloop"))

    def captured(self):
        """The kernel's count of seconds since the microphone was opened; None while it is shut."""
        found = re.search(
            r"RUNNING.*hw_ptr\s*: (\d+)", self.read("/proc/asound/card0/pcm0c/sub0/status"), re.S
        )
        return found and int(found[1]) / SAMPLE_RATE

    def record_for(self, seconds):
        """Wait until this much more has been captured."""
        self.wait(lambda: self.captured() is not None, every=0.1)
        goal = self.captured() + seconds
        self.wait(lambda: (self.captured() or 0) >= goal, every=0.5)

    def stop(self):
        self.press()
        self.wait(lambda: self.captured() is None, seconds=60, every=0.2)

    def ids(self):
        return sorted(map(int, self.attempt(f"ls {ITEMS} 2>/dev/null")[1].split()))

    def transcribe(self, words):
        """Import a transcript from a folder that the services cannot see."""
        self.run(f"echo 'Anna: {words}' >/tmp/talk.txt")
        return self.aime("transcribe /tmp/talk.txt")

    def checksums(self):
        """Of every item's files but its lock, once the worker is done with them."""
        for number in self.ids():
            self.wait_until_finished(number)
        listing = self.run(f"cd {ITEMS} && find . -type f ! -name '.*' | xargs sha256sum")
        return {name: checksum for checksum, name in map(str.split, listing.splitlines())}

    def wait_until_finished(self, number):
        folder = f"{ITEMS}/{number:06}"
        self.wait(lambda: json.loads(self.read(f"{folder}/status.json") or "{}").get("state") in FINAL_STATES)
        self.wait(lambda: self.succeeds(f"test ! -s {folder}/audio.blocks"))  # until it is compressed

    def finished(self, number):
        """A copy of the item on the host, once the worker is done with it."""
        self.wait_until_finished(number)
        shutil.rmtree(SHARE / f"{number:06}", ignore_errors=True)
        self.share(f"cp -r {ITEMS}/{number:06} /mnt/share/")
        return Item(SHARE / f"{number:06}")

"""Runs inside a unit's sandbox, and prints what it can reach. Both addresses are the guest's own."""

import os
import socket
from contextlib import suppress
from functools import partial
from pathlib import Path


def send_to_self(address):
    with socket.socket(type=socket.SOCK_DGRAM) as both_ends:
        both_ends.settimeout(5)
        both_ends.bind((address, 0))
        both_ends.sendto(b"x", both_ends.getsockname())
        both_ends.recv(1)


ATTEMPTS = {
    "library": partial(os.listdir, "/var/lib/aime/library"),
    "settings": partial(os.open, "/var/lib/aime/config.toml", os.O_WRONLY),
    "keys": partial(os.listdir, "/var/lib/aime/web"),
    "models": Path("/var/lib/aime/models/new").touch,
    "microphone": partial(os.open, "/dev/snd/pcmC0D0c", os.O_RDONLY | os.O_NONBLOCK),
    "button": partial(os.open, "/dev/input/event0", os.O_RDONLY),
    "led": partial(os.open, "/sys/class/leds/aime-led/brightness", os.O_WRONLY),
    "clocks": partial(os.open, "/sys/devices/system/cpu/cpufreq/policy0/scaling_max_freq", os.O_WRONLY),
    "loopback": partial(send_to_self, "127.0.0.1"),
    "lan": partial(send_to_self, "192.168.77.1"),
    "internet": partial(send_to_self, "203.0.113.1"),
}
reached = []
for name, attempt in ATTEMPTS.items():
    with suppress(OSError):
        attempt()
        reached.append(name)
print("reached:", *reached)

"""Runs in the guest: a USB audio class 1 microphone behind vhci-hcd. Ending the process unplugs it.

It hears the raw 16 kHz mono samples in the file that it is given, from the start of each capture.
The framing is USB/IP's: see Documentation/usb/usbip_protocol.rst in the kernel.
"""

import select
import socket
import struct
import sys
import time
from pathlib import Path

RATE = 16_000
PACKET = RATE // 1000 * 2  # bytes in a millisecond
UNLINK, SUBMITTED, UNLINKED = 2, 3, 4
GET_DESCRIPTOR, SET_INTERFACE = 6, 11
STALL, CANCELLED = -32, -104


def descriptor(kind, layout, *values):
    body = struct.pack("<" + layout, *values)
    return bytes([len(body) + 2, kind]) + body


INTERFACES = b"".join(
    [
        descriptor(0x04, "7B", 0, 0, 0, 1, 1, 0, 0),  # audio control
        descriptor(0x24, "BHHBB", 1, 0x100, 30, 1, 1),  # its header
        descriptor(0x24, "BBHBBHBB", 2, 1, 0x201, 0, 1, 0, 0, 0),  # a microphone ...
        descriptor(0x24, "BBH3B", 3, 2, 0x101, 0, 1, 0),  # ... wired to the stream
        descriptor(0x04, "7B", 1, 0, 0, 1, 2, 0, 0),  # the stream, idle
        descriptor(0x04, "7B", 1, 1, 1, 1, 2, 0, 0),  # the stream, running
        descriptor(0x24, "3BH", 1, 2, 1, 1),  # PCM
        descriptor(0x24, "6BHB", 2, 1, 1, 2, 16, 1, RATE, 0),  # mono, 16 bits, one rate
        descriptor(0x05, "BBH3B", 0x81, 0x0D, PACKET, 1, 0, 0),  # isochronous in
        descriptor(0x25, "3BH", 1, 0, 0, 0),
    ]
)
DESCRIPTORS = {
    0x100: descriptor(1, "H4B3H4B", 0x110, 0, 0, 0, 64, 0x1209, 1, 0x100, 0, 1, 0, 1),
    0x200: descriptor(2, "H5B", 9 + len(INTERFACES), 2, 1, 0, 0x80, 50) + INTERFACES,
    0x300: descriptor(3, "H", 0x409),
    0x301: descriptor(3, "20s", "Table Mic ".encode("utf-16-le")),
}


class Microphone:
    def __init__(self, link, sound):
        self.link = link
        self.sound = sound
        self.waiting = {}
        self.sent = 0
        self.started = None

    def serve(self):
        while True:
            if self.waiting and not select.select([self.link], [], [], 0)[0]:
                self.deliver()
            command, number, _, inward, endpoint, target, length, _, packets, _, setup = struct.unpack(
                ">10I8s", self.take(48)
            )
            if command == UNLINK:
                status = CANCELLED if self.waiting.pop(target, None) else 0
                self.link.sendall(struct.pack(">II12xi24x", UNLINKED, number, status))
            elif endpoint:
                self.waiting[number] = self.capture(number, packets)
            else:
                self.link.sendall(self.control(number, inward, length, setup))

    def take(self, count):
        return self.link.recv(count, socket.MSG_WAITALL) if count else b""

    def control(self, number, inward, length, setup):
        request, value = struct.unpack("<xBH4x", setup)
        if not inward:
            if request == SET_INTERFACE:
                self.sent, self.started = 0, None
            return reply(number, len(self.take(length)))
        if request != GET_DESCRIPTOR:
            return reply(number, length) + bytes(length)
        found = DESCRIPTORS.get(value, b"")[:length]
        return reply(number, len(found), 0 if found else STALL) + found

    def capture(self, number, packets):
        slots = struct.iter_unpack(">II8x", self.take(16 * packets))
        size = packets * PACKET
        samples = self.sound[self.sent : self.sent + size].ljust(size, b"\0")
        self.started = self.started or time.monotonic()
        self.sent += size
        filled = b"".join(struct.pack(">4I", *slot, PACKET, 0) for slot in slots)
        return reply(number, size, packets=packets) + samples + filled

    def deliver(self):
        """All at once: an emulated guest falls behind if it answers one by one."""
        time.sleep(max(0, self.started + self.sent / 2 / RATE - time.monotonic()))
        self.link.sendall(b"".join(self.waiting.values()))
        self.waiting.clear()


def reply(number, length, status=0, packets=0):
    return struct.pack(">II12xiI4xI12x", SUBMITTED, number, status, length, packets)


ours, kernels = socket.socketpair()
Path("/sys/devices/platform/vhci_hcd.0/attach").write_text(f"0 {kernels.fileno()} 1 2")
Microphone(ours, Path(sys.argv[1]).read_bytes()).serve()

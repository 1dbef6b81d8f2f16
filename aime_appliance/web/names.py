"""The names and addresses under which this machine is found."""

import fcntl
import re
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

from aime_appliance import config
from aime_appliance.config import Settings

LOOPBACK = "127.0.0.1"
LOOPBACK_NAMES = (LOOPBACK, "localhost", "[::1]")
SIOCGIFADDR = 0x8915
ASK_AVAHI = "busctl --timeout=2 call org.freedesktop.Avahi / org.freedesktop.Avahi.Server GetHostNameFqdn"


def local_name() -> str:
    return f"{_host_name()}.local"


def is_own(name: str) -> bool:
    """Avahi adds a number if another machine on the network has the name already."""
    return bool(re.fullmatch(rf"{_host_name()}((-[2-9])?\.local)?", name))


def published_name(settings: Settings) -> str:
    if Path(settings.home) == config.BOX_HOME:
        with suppress(OSError):
            answer = subprocess.run(ASK_AVAHI.split(), capture_output=True, text=True).stdout
            if is_own(name := answer.strip().removeprefix("s ").strip('"').lower()):
                return name
    return local_name()


def addresses() -> list[str]:
    """Each network interface's IPv4 address, without loopback."""
    found = []
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        for line in Path("/proc/net/dev").read_text().splitlines()[2:]:  # if_nameindex() would need netlink
            interface = line.rpartition(":")[0].strip()
            with suppress(OSError):
                reply = fcntl.ioctl(probe, SIOCGIFADDR, interface.encode().ljust(40, b"\0"))
                found.append(socket.inet_ntoa(reply[20:24]))
    return [address for address in found if not address.startswith("127.")]


def _host_name() -> str:
    return re.sub("[^a-z0-9-]", "", socket.gethostname().partition(".")[0].lower()) or "aime"

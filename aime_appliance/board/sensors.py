"""The board's temperature."""

from contextlib import suppress
from pathlib import Path

from aime_appliance.config import Settings

COLDEST_CELSIUS = -40  # the chip's sensors report less only when they have no reading


class Sensors:
    def __init__(self, settings: Settings) -> None:
        self._folder = Path(settings.sysroot, "sys/class/thermal")
        self._zones: set[Path] = set()

    def hottest(self) -> float | None:
        """None if a zone of the chip cannot be read, since that may be the hot one."""
        self._zones.update(self._folder.glob("thermal_zone*"))
        readings = {zone: _celsius(zone) for zone in self._zones}
        if any(celsius is None and _on_chip(zone) for zone, celsius in readings.items()):
            return None
        return max((celsius for celsius in readings.values() if celsius is not None), default=None)


def _celsius(zone: Path) -> float | None:
    with suppress(OSError, ValueError):
        if (celsius := int((zone / "temp").read_bytes()) / 1000) > COLDEST_CELSIUS:
            return celsius
    return None


def _on_chip(zone: Path) -> bool:
    """A Wi-Fi card's zone, for one, has no reading while the card is off."""
    try:
        return b"thermal" in (zone / "type").read_bytes()
    except OSError:
        return True

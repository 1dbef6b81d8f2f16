"""The status light, as the kernel offers it under /sys/class/leds."""

from pathlib import Path

from aime_appliance.config import Settings


class Led:
    """A machine without the light is fine. One that cannot switch it says so in `fault`."""

    def __init__(self, settings: Settings) -> None:
        self.folder = Path(settings.sysroot, "sys/class/leds", settings.led.strip())
        self.fault: str | None = None
        self._lit: bool | None = None

    def switch(self, lit: bool) -> None:
        if lit == self._lit:
            return
        try:
            if self._lit is None:
                self._write(0)  # this also ends a trigger of the kernel's, such as the heartbeat
            self._write(255 if lit else 0)  # the kernel caps it at the light's own maximum
            self._lit, self.fault = lit, None
        except FileNotFoundError:
            self._lit, self.fault = None, None
        except OSError as error:
            self._lit, self.fault = None, f"the light cannot be switched: {error.strerror}"

    def _write(self, brightness: int) -> None:
        (self.folder / "brightness").write_text(f"{brightness}\n")

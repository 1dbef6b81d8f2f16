"""What the routes share."""

import threading
import time
from collections import deque
from typing import NamedTuple, TypeVar

from aime_appliance.config import Settings
from aime_appliance.library.items import Library
from aime_appliance.library.listing import Entry
from aime_appliance.library.phones import Phone, Phones, web_folder
from aime_appliance.protocol import wire
from aime_appliance.protocol.status import BoxStatus, gather
from aime_appliance.protocol.web import Invitation
from aime_appliance.protocol.worker import Job
from aime_appliance.records import FINAL_STATES
from aime_appliance.service import current
from aime_appliance.web import names
from aime_appliance.web.certificates import Certificates
from aime_appliance.web.invitations import Invitations

R = TypeVar("R")

STATUS_SECONDS = 0.25
READING_SECONDS = 20
READINGS_KEPT = 3600 // READING_SECONDS


class Reading(NamedTuple):
    celsius: float
    cap_mhz: int | None  # of the A76 cores; 0 while work is halted


class Site:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.library = Library(settings)
        self.phones = Phones(settings)
        self.invitations = Invitations(self.phones)
        self.certificates = Certificates(web_folder(settings))
        self.readings: deque[Reading] = deque(maxlen=READINGS_KEPT)
        self.port = settings.port
        self.https_port: int | None = None
        self._status_lock = threading.Lock()
        self._status: BoxStatus | None = None
        self._asked = self._changed = 0.0

    def call(self, service: wire.ServiceName, request: wire.Request[R]) -> R:
        try:
            return wire.call(self.settings, service, request, timeout=120)
        finally:
            self._changed = time.monotonic()

    def status(self) -> BoxStatus:
        """Shared for a moment, so that ten phones cost the services no more than a few."""
        arrived = time.monotonic()
        with self._status_lock:
            if not self._status or self._asked < max(self._changed, arrived - STATUS_SECONDS):
                self._asked = time.monotonic()
                self._status = gather(self.settings, timeout=2)
            return self._status

    def settings_now(self) -> Settings:
        self.settings = current(self.settings)
        return self.settings

    def jobs(self, *entries: Entry) -> dict[int, Job]:
        """One for each entry that is unfinished, even if the worker does not know of it."""
        if not (unfinished := [entry for entry in entries if entry.state not in FINAL_STATES]):
            return {}
        box = self.status()
        known, fault = {job.id: job for job in box.jobs or []}, box.down.get("worker")
        return {e.id: known.get(e.id) or Job(e.id, e.state, held_up_by=fault) for e in unfinished}

    def take_reading(self) -> None:
        if (arbiter := self.status().arbiter) and arbiter.celsius is not None:
            big_cores = [mhz for name, mhz in arbiter.caps_mhz.items() if name.startswith("A76")]
            cap = 0 if arbiter.halted else max(big_cores, default=None)
            self.readings.append(Reading(arbiter.celsius, cap))

    @property
    def local_address(self) -> str:
        return f"http://{names.LOOPBACK}:{self.port}"

    def network_addresses(self) -> list[str]:
        if self.https_port is None:
            return []
        port = "" if self.https_port == 443 else f":{self.https_port}"
        return [f"https://{host}{port}" for host in (names.published_name(self.settings), *names.addresses())]

    def invite(self, inviter: Phone | None = None) -> Invitation:
        """The code is the link's fragment, which no link preview sends and so uses up."""
        code = self.invitations.new(inviter)
        local, *others = (f"{each}/pair#{code}" for each in (self.local_address, *self.network_addresses()))
        return Invitation(code, local, others)

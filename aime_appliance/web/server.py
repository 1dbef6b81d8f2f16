"""The web service's life: bind, serve, prove alive, stop."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from aime_appliance import config
from aime_appliance.config import Settings
from aime_appliance.errors import AimeError
from aime_appliance.protocol.web import GetAddress, Invite
from aime_appliance.service import Handlers
from aime_appliance.web.app import create_app
from aime_appliance.web.listener import listening
from aime_appliance.web.names import LOOPBACK
from aime_appliance.web.site import READING_SECONDS, Site

log = logging.getLogger(__name__)


class Web:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.handlers: Handlers = {
            GetAddress: lambda *_: next(iter(site.network_addresses()), site.local_address),
            Invite: lambda *_: site.invite(),
        }

    def healthy(self) -> bool:
        try:
            with closing(HTTPConnection(LOOPBACK, self.site.port, timeout=5)) as connection:
                connection.request("GET", "/api/status")
                return connection.getresponse().status == 401
        except (OSError, HTTPException):
            return False


@contextmanager
def serving(settings: Settings) -> Iterator[Web]:
    site = Site(settings)
    app = create_app(site)
    with ExitStack() as stack:
        site.port = stack.enter_context(listening(app, LOOPBACK, settings.port))
        if settings.lan == "on" or (settings.lan == "auto" and Path(settings.home) == config.BOX_HOME):
            site.https_port = stack.enter_context(
                listening(app, "0.0.0.0", settings.https_port, site.certificates)
            )
        leaving = threading.Event()
        stack.callback(leaving.set)
        threading.Thread(target=_take_readings, args=(site, leaving), daemon=True).start()
        log.info("the page is at %s", ", ".join([site.local_address, *site.network_addresses()[:1]]))
        yield Web(site)


def _take_readings(site: Site, leaving: threading.Event) -> None:
    while not leaving.is_set():
        with suppress(AimeError):
            site.take_reading()
        leaving.wait(READING_SECONDS)

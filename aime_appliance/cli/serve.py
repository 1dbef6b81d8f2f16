"""`aime serve`: all four services in the foreground."""

import errno
import os
import signal
import socket
import time
from contextlib import suppress
from urllib.parse import urlsplit

import click

from aime_appliance import config
from aime_appliance.cli import services
from aime_appliance.cli.output import tell
from aime_appliance.errors import AimeError, Unavailable
from aime_appliance.protocol import wire
from aime_appliance.protocol.recorder import Stop
from aime_appliance.protocol.web import INVITATION_MINUTES, Invite

RETRY_SECONDS = 5


@click.command()
@click.option("--port", metavar="N", type=click.IntRange(1, 65535), help="Of the page, on 127.0.0.1.")
def serve(port: int | None) -> None:
    """Run the recorder, the worker, the arbiter and the page until Ctrl-C."""
    if port:
        os.environ["AIME_PORT"] = str(port)
    settings = config.load()
    _refuse_a_second(settings)
    _check_port(settings.port)
    if not services.answers(settings, "arbiter"):
        _fetch_models(settings)
    hangs_up = [] if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN else [signal.SIGHUP]  # not under nohup
    for ending in (signal.SIGINT, signal.SIGTERM, *hangs_up):
        signal.signal(ending, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        services.running(settings, "recorder", *services.for_any_item(settings), quiet=False) as running,
    ):
        try:
            running.add("web")  # last, so that an open page means that all are ready
            _announce(settings)
            while True:
                time.sleep(0.5)
                _revive(running)
        except KeyboardInterrupt:
            with suppress(AimeError):
                wire.call(settings, "recorder", Stop())


def _revive(running: services.Services) -> None:
    """A service that does not come back is no reason to end the others, and with them a meeting."""
    try:
        running.keep_running()
    except Unavailable as error:
        tell(f"{error}; trying again")
        time.sleep(RETRY_SECONDS)


def _refuse_a_second(settings: config.Settings) -> None:
    """The services of a killed `aime serve` take a moment to end."""
    for _ in range(30):
        if not services.answers(settings, "recorder"):
            return
        time.sleep(0.1)
    raise AimeError(f"Aime is already running in {settings.home}")


def _check_port(port: int) -> None:
    """Before minutes go into fetching models."""
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        cause = "is taken" if error.errno == errno.EADDRINUSE else "is not open to this user"
        raise AimeError(f"port {port} {cause}: choose another with --port or the setting 'port'") from None


def _announce(settings: config.Settings) -> None:
    link = wire.call(settings, "web", Invite()).local_link
    click.echo(
        f"Aime is ready at http://{urlsplit(link).netloc}\n"
        f"Pair a browser within {INVITATION_MINUTES} minutes: {link}\n"
        "'aime pair' makes another link, and Ctrl-C ends Aime."
    )


def _fetch_models(settings: config.Settings) -> None:
    from aime_appliance.engines import fetch, llm_url

    if settings.llm_url:
        llm_url.check(settings.llm_url)
    try:
        fetch.ensure(fetch.ROLES, settings)
    except AimeError as error:
        tell(f"{error}. Recording works all the same.")

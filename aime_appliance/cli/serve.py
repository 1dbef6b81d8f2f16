"""`aime serve`: all four services in the foreground."""

import os
import signal
import time
from contextlib import suppress

import click

from aime_appliance import config
from aime_appliance.cli import services
from aime_appliance.cli.group import aime
from aime_appliance.errors import AimeError
from aime_appliance.protocol import wire
from aime_appliance.protocol.recorder import Stop


@aime.command()
@click.option("--port", metavar="N", type=click.IntRange(1, 65535), help="Of the page, on 127.0.0.1.")
def serve(port: int | None) -> None:
    """Run the recorder, the worker, the arbiter and the page until Ctrl-C."""
    if port:
        os.environ["AIME_PORT"] = str(port)
    settings = config.load()
    _refuse_a_second(settings)
    if not services.answers(settings, "arbiter"):
        _fetch_models(settings)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    outside: tuple[wire.ServiceName, ...] = ("fetcher",) if settings.outside_sources else ()
    with (
        suppress(KeyboardInterrupt),
        services.running(settings, *outside, "recorder", "arbiter", "worker", quiet=False) as running,
    ):
        try:
            running.add("web")  # last, so that an open page means that all are ready
            click.echo(f"Aime is ready at http://127.0.0.1:{settings.port}")
            while True:
                time.sleep(0.5)
                running.keep_running()
        except KeyboardInterrupt:
            with suppress(AimeError):
                wire.call(settings, "recorder", Stop())


def _refuse_a_second(settings: config.Settings) -> None:
    """The services of a killed `aime serve` take a moment to end."""
    for _ in range(30):
        if not services.answers(settings, "recorder"):
            return
        time.sleep(0.1)
    raise AimeError(f"Aime is already running in {settings.home}")


def _fetch_models(settings: config.Settings) -> None:
    from aime_appliance.engines import fetch, llm_url

    if settings.llm_url:
        llm_url.check(settings.llm_url)
    try:
        fetch.ensure(fetch.ROLES, settings)
    except AimeError as error:
        click.echo(f"aime: {error}. Recording works all the same.", err=True)

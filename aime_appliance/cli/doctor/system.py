"""Disk, clock, backup, models, units and page."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from aime_appliance import config, files
from aime_appliance.board import wallclock
from aime_appliance.cli.doctor import Findings
from aime_appliance.cli.doctor.rock import board
from aime_appliance.config import Settings
from aime_appliance.engines import catalogue, fetch, llm_url, tesseract
from aime_appliance.errors import AimeError, Damaged, explained
from aime_appliance.library import backup as backups
from aime_appliance.library import space
from aime_appliance.library.items import Library
from aime_appliance.protocol import web, wire

DAY = 86_400
SERVICES: tuple[wire.ServiceName, ...] = ("recorder", "arbiter", "worker", "web")


def has_units(settings: Settings) -> bool:
    return Path(settings.home) == config.BOX_HOME and Path("/run/systemd/system").is_dir()


def disk(settings: Settings) -> Findings:
    library = Library(settings)
    try:
        with library.scratch() as folder:
            files.write(folder / "probe", os.urandom(4096))
    except OSError as error:
        fix = (
            "join the group 'aime'" if isinstance(error, PermissionError) else "make room, or check the disk"
        )
        yield "FAIL", f"the library cannot be written ({explained(error)}): {fix}"
        return
    if (hours := space.hours_left(settings)) < space.WARN_HOURS:
        yield "FAIL", f"room for only {max(hours, 0):.1f} hours: {space.REMEDY}"
    else:
        yield "ok", f"room for {hours:.0f} hours in {library.folder}"
    for item in library:
        if not backups.identity(item):
            yield "FAIL", f"item {item.id} is damaged: 'aime restore' brings it back, 'aime delete' drops it"


def clock(settings: Settings) -> Findings:
    now, fix = time.time(), "connect a network, or run 'aime clock \"YYYY-MM-DD HH:MM\"'"
    latest = Path(__file__).stat().st_mtime
    with suppress(Damaged, StopIteration):
        latest = max(latest, next(iter(Library(settings))).origin.created)
    date = time.strftime("%Y-%m-%d %H:%M %Z", time.localtime(now))
    if wallclock.synchronised():
        yield "ok", f"{date}, set from the network"
    elif now < latest - DAY:
        yield "FAIL", f"{date} lies before files that are already here, so meetings get wrong dates: {fix}"
    elif has_units(settings):
        yield "note", f"{date}, not set from the network. If that is wrong, {fix}"
    else:
        yield "ok", date


def backup(settings: Settings) -> Findings:
    library = Library(settings)
    last = backups.history(library).read()
    if not (last and last.finished):
        command = "sudo /opt/aime/current/scripts/backup" if has_units(settings) else "aime backup"
        yield "note", f"none yet: run '{command} FOLDER' with a folder on another disk"
    elif settings.backup_to and (days := (time.time() - last.finished) / DAY) > 2:
        yield "FAIL", f"the last one is {days:.0f} days old: run 'aime backup' to see why"
    else:
        yield "ok", f"last made on {time.strftime('%Y-%m-%d', time.localtime(last.finished))}"


def models(settings: Settings) -> Findings:
    for role in fetch.ROLES:
        if role == "llm" and settings.llm_url:
            yield from _server(settings)
        elif installed := catalogue.installed(role, settings):
            yield "ok", f"{role}: {installed[0].name}"
        elif own := [model.own_file for model in catalogue.candidates(role, settings) if model.own_file]:
            yield "FAIL", f"{role}: {own[0]} does not exist: correct the setting that names it"
        elif role in fetch.DOING_WITHOUT and role != settings.recogniser:
            yield "note", f"{role}: none. {fetch.DOING_WITHOUT[role]}: run 'aime models fetch'"
        else:
            yield "FAIL", f"{role}: none: run 'aime models fetch'"


def _server(settings: Settings) -> Findings:
    url = llm_url.parse(settings.llm_url)
    for address in llm_url.addresses(url):
        port = url.port or (443 if url.scheme == "https" else 80)
        with suppress(OSError), socket.create_connection((address, port), timeout=5):
            yield "ok", "llm: the server in 'llm_url' can be reached"
            return
    yield "FAIL", "llm: the server cannot be reached: start it, or correct the setting 'llm_url'"


def ocr(settings: Settings) -> Findings:
    if packages := tesseract.missing():
        fix = f"run 'sudo apt install {' '.join(packages)}'"
        yield "FAIL" if has_units(settings) else "note", f"scanned pages cannot be read: {fix}"
    else:
        yield "ok", "Tesseract reads English, German and Russian"


def units(settings: Settings) -> Findings:
    if not has_units(settings):
        return
    if _output("systemctl", "is-enabled", "aime.target") != "enabled":
        yield "FAIL", "Aime does not start at boot: run 'sudo systemctl enable --now aime.target'"
    for service in SERVICES:
        unit = f"aime-{service}.service"
        with suppress(AimeError):  # this starts a service that waits for its first caller
            wire.call(settings, service, wire.Ping(), timeout=10)
        if (state := _output("systemctl", "is-active", unit)) == "active":
            yield "ok", f"{unit} is running"
        else:
            yield (
                "FAIL",
                f"{unit} is {state}: see 'journalctl -u {unit}', then 'sudo systemctl restart {unit}'",
            )
    if _output("systemctl", "is-failed", "aime-backup.service") == "failed":
        yield "FAIL", "the last timed backup failed: see 'journalctl -u aime-backup.service'"


def page(settings: Settings) -> Findings:
    if not has_units(settings):
        return
    yield "ok", f"{wire.call(settings, 'web', web.GetAddress())}: 'aime pair' pairs a phone"
    if _output("systemctl", "is-active", "avahi-daemon") != "active":
        yield "FAIL", "phones will not find that name: run 'sudo systemctl enable --now avahi-daemon'"


def _output(*command: str) -> str:
    if not shutil.which(command[0]):
        return ""
    with suppress(subprocess.TimeoutExpired):
        return subprocess.run(command, capture_output=True, text=True, timeout=20).stdout.strip()
    return "unknown"


CHECKS = (disk, clock, backup, models, ocr, board, units, page)

"""Backups. An item is known by its origin, not its id, so a library that starts afresh overwrites nothing."""

import hashlib
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from aime_appliance import config, files
from aime_appliance.config import Settings
from aime_appliance.errors import AimeError, BadInput, Damaged
from aime_appliance.library import destination
from aime_appliance.library.glossary import Glossary
from aime_appliance.library.item import Item
from aime_appliance.library.items import FORMAT, Library
from aime_appliance.library.recording import Recording

MANIFEST = "manifest.json"
PRESETS = "presets"


class Manifest(Struct, frozen=True):
    id: int
    format: int
    sizes: dict[str, int]


class History(Struct, frozen=True):
    """This library's name in backups, and its last one."""

    name: str
    destination: str = ""
    other_disk: bool = False
    finished: float = 0.0


class Report(Struct):
    count: int = 0
    notes: list[str] = []
    problems: list[str] = []


def history(library: Library) -> files.Document[History]:
    return files.Document(library.folder / "backup.json", History)


def identity(item: Item) -> str | None:
    """None for a damaged item, which must neither replace its backup nor stand in for it."""
    failure = item.status.failure
    if failure and failure.kind == Damaged.__name__:
        return None
    return hashlib.sha256(msgspec.json.encode([item.origin.created, item.origin.name])).hexdigest()[:20]


def back_up(settings: Settings, named: str | None = None) -> Report:
    """To the named place, or else to `backup_to`."""
    library, report = Library(settings), Report()
    target = destination.parse(settings.backup_to if named is None else named)
    library.create()
    with files.locked(library.folder / "backup.lock"), library.scratch() as scratch:
        last = _history(library)
        other_disk = isinstance(target, destination.Host) or _check(target, settings, last, named is None)
        if not other_disk:
            report.notes.append(f"{target} is on this machine's own disk: if that fails, both are lost")
        staged = scratch / destination.ROOT
        for item in library:
            with suppress(FileNotFoundError):  # deleted this moment
                _stage_item(item, staged / "items", report)
        _stage_settings(settings, staged / "settings" / last.name, report)
        for path, error in target.push(staged).items():
            manifest = files.Document(path.parent / MANIFEST, Manifest).read()
            whose = f" of item {manifest.id}" if manifest else ""
            report.problems.append(f"the file '{path.name}'{whose} was left out: {error.strerror}")
        history(library).write(History(last.name, str(target), other_disk, time.time()))
    return report


def _history(library: Library) -> History:
    with suppress(Damaged):
        if last := history(library).read():
            return last
    history(library).write(fresh := History(os.urandom(8).hex()))
    return fresh


def _check(target: destination.Folder, settings: Settings, last: History, unattended: bool) -> bool:
    """Refuse the empty mount point of a missing disk. Say whether the target is on another disk."""
    if target.path.resolve().is_relative_to(settings.library_folder.resolve()):
        raise BadInput(f"{target} is inside the library")
    same_disk = target.shares_disk_with(settings.library_folder, Path("/"))
    was_mounted = last.destination == str(target) and last.other_disk
    if target.lacks_its_disk() or (same_disk and was_mounted):
        raise AimeError(f"no disk is mounted at {target}: mount it, then back up again")
    if same_disk and unattended and not target.root.is_dir():
        raise AimeError(
            f"no disk is mounted at {target}: mount it, or run 'aime backup {target}' once "
            "to use this machine's own disk"
        )
    return not same_disk


def _stage_item(item: Item, items: Path, report: Report) -> None:
    if not Recording(item).close_if_abandoned():
        report.notes.append(f"item {item.id} is being recorded and waits for the next backup")
        return
    if not (name := identity(item)):
        report.problems.append(f"item {item.id} is damaged and was left out")
        return
    if (items / name).exists():  # a folder that was copied by hand
        name = f"{name}-{item.id}"
    sizes = {}
    for path in destination.content(item.folder):
        with suppress(FileNotFoundError):
            sizes[str(path)] = _freeze(item.folder / path, items / name / path)
    (items / name / MANIFEST).write_bytes(msgspec.json.encode(Manifest(item.id, FORMAT, sizes)))
    report.count += 1


def _freeze(path: Path, staged: Path) -> int:
    """A hard link keeps this version while the worker replaces or removes the file. Returns the size."""
    staged.parent.mkdir(parents=True, exist_ok=True)
    try:
        staged.hardlink_to(path)
    except PermissionError:  # a file system without links
        staged.symlink_to(path)
    return staged.stat().st_size


def _stage_settings(settings: Settings, staged: Path, report: Report) -> None:
    """Voice prints and paired phones stay out, so that forgetting one leaves no copy."""
    glossary = Glossary(Library(settings))
    try:
        glossary.terms()
    except Damaged:
        report.problems.append("the glossary is damaged, so it and the settings were left out")
        staged.parent.mkdir(parents=True)
        return
    staged.mkdir(parents=True)
    for path in filter(Path.exists, (config.path(), glossary.path)):
        shutil.copyfile(path, staged / path.name)
    for name in destination.content(settings.presets_folder):
        (staged / PRESETS / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(settings.presets_folder / name, staged / PRESETS / name)
    (staged / "saved").write_text(f"{time.time():.0f}\n")

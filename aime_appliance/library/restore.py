"""Restoring only ever adds: items, terms, presets and settings that are here already stay as they are."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from aime_appliance import config, files
from aime_appliance.config import Settings
from aime_appliance.errors import AimeError, BadInput, Damaged
from aime_appliance.library import destination, tables
from aime_appliance.library.backup import MANIFEST, PRESETS, Manifest, Report, identity
from aime_appliance.library.glossary import Glossary
from aime_appliance.library.items import FORMAT, Library
from aime_appliance.records import Origin


def restore(settings: Settings, named: str | None = None) -> Report:
    """From the named place, or else from `backup_to`."""
    library, report = Library(settings), Report()
    source = destination.parse(settings.backup_to if named is None else named)
    library.create()
    with files.locked(library.folder / "backup.lock"), library.scratch() as fetched:
        known = {(item.id, name) for item in library if (name := identity(item))}
        source.pull(fetched, {name for _, name in known} | {f"{name}-{number}" for number, name in known})
        _restore_items(library, sorted(fetched.glob("items/*/")), report)
        for folder in sorted(fetched.glob("settings/*/"), key=_saved_at, reverse=True):
            try:
                _merge_glossary(Glossary(library), folder, report)
                _merge_presets(folder / PRESETS, settings.presets_folder)
                _merge_settings(folder / config.path().name, report)
            except AimeError as error:
                report.problems.append(f"not all settings could be restored: {error}")
    return report


def _restore_items(library: Library, folders: list[Path], report: Report) -> None:
    found = [(manifest, folder) for folder in folders if (manifest := _checked(folder, report))]
    displaced = []
    for manifest, folder in sorted(found, key=lambda pair: pair[0].id):
        if not manifest.id or manifest.id in library.ids():
            displaced.append((manifest, folder))
        else:
            library.adopt(folder, manifest.id)
    for manifest, folder in displaced:  # last, so that a new id is never one that the backup still needs
        item = library.adopt(folder)
        with suppress(Damaged):
            if minutes := item.minutes.read():
                item.minutes.write(replace(minutes, id=item.id))
        if manifest.id:
            report.notes.append(f"item {manifest.id} of the backup is now item {item.id}: its id was taken")
    report.count = len(found)


def _checked(folder: Path, report: Report) -> Manifest | None:
    """What is left of an item is restored, as long as it can be told what it is."""
    manifest, origin = None, None
    with suppress(Damaged):
        origin = files.Document(folder / "origin.json", Origin).read()
        manifest = files.Document(folder / MANIFEST, Manifest).read()
    if not origin:
        report.problems.append(f"items/{folder.name} of the backup is damaged and was left out")
        return None
    if manifest and manifest.format > FORMAT:
        raise AimeError(f"this backup has format {manifest.format}, which needs a newer Aime")
    (folder / MANIFEST).unlink(missing_ok=True)
    sizes = {str(name): (folder / name).stat().st_size for name in destination.content(folder)}
    if not manifest or any(sizes.get(name, -1) < size for name, size in manifest.sizes.items()):
        which = f"item {manifest.id}" if manifest else f"items/{folder.name}"
        report.problems.append(f"{which} of the backup is incomplete: what there is of it was restored")
    return manifest or Manifest(0, FORMAT, sizes)


def _saved_at(folder: Path) -> int:
    with suppress(OSError, ValueError):
        return int((folder / "saved").read_bytes())
    return 0


def _merge_glossary(glossary: Glossary, folder: Path, report: Report) -> None:
    rows = tables.reading(folder / glossary.path.name).all()
    try:
        glossary.terms()
    except Damaged:
        glossary.path.rename(glossary.path.with_suffix(".damaged"))
    for row in rows:
        present = next((term.term for term in glossary.terms() if term.term.casefold() == row["key"]), None)
        try:
            glossary.add(present or row["term"], row["sounds_like"])
        except BadInput as error:
            report.notes.append(f"the term '{row['term']}' was left out: {error}")


def _merge_presets(saved: Path, ours: Path) -> None:
    for name in destination.content(saved):
        if not (ours / name).exists():
            (ours / name).parent.mkdir(parents=True, exist_ok=True)
            files.write(ours / name, (saved / name).read_bytes())


def _merge_settings(saved: Path, report: Report) -> None:
    if not saved.exists():
        return
    theirs = files.read_toml(saved)
    if not config.path().exists():
        files.write(config.path(), saved.read_bytes())
        return
    ours = files.read_toml(config.path())
    for name, value in theirs.items():
        if name not in ours:
            config.save(name, str(value))
        elif ours[name] != value:
            report.notes.append(f"the setting '{name}' differs in the backup and was kept as it is here")

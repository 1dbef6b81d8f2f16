"""Changes to the models' folder: one at a time, and a model appears whole or not at all."""

import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from aime_appliance import files
from aime_appliance.config import Settings
from aime_appliance.engines import catalogue, convert
from aime_appliance.engines.catalogue import Model, Package, Source
from aime_appliance.engines.download import Refused, download, sha256
from aime_appliance.errors import AimeError, BadInput, NotFound

CHECKSUMS = "SHA256SUMS"  # as `sha256sum -c` reads them; they vouch for a copy on another machine
CONVERTER_DISK_MB = 2000


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def free_memory_mb() -> int:
    return int(Path("/proc/meminfo").read_text().partition("MemAvailable:")[2].split()[0]) // 1024


@contextmanager
def opened(settings: Settings) -> Iterator["Store"]:
    root = settings.models_folder
    root.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(files.locked(root / ".lock", wait=False))
        except BlockingIOError:
            say("Waiting for another command that is fetching models.")
            stack.enter_context(files.locked(root / ".lock"))
        _discard(root / ".scratch")  # a killed run's
        stack.callback(_discard, root / ".scratch")
        yield Store(settings)


class Store:
    """Downloads wait in `.partial`, where the next run goes on with them. All else is made in `.scratch`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._root = settings.models_folder
        # A killed run's converter may still be writing to the old one.
        self._scratch = self._root / ".scratch" / secrets.token_hex(4)
        self._workshop = convert.Workshop(self._scratch / "tools", self._root / "conversion.log")

    def fetch(self, package: Package, source: Source) -> None:
        arrived = self._root / ".partial" / package.name / source.repository.replace("/", "--")
        arrived.mkdir(parents=True, exist_ok=True)
        self._check_means(package, source, arrived)
        for file in source.files:
            download(file, source, arrived / file.name)
        if source.converter:
            say(f"Converting {package.name}. This takes some minutes, once.")
            draft = self._draft(package)
            weights = arrived if source.files else source.repository
            self._workshop.convert(source.converter, weights, draft, *source.options)
        self._publish(package, draft if source.converter else arrived)

    def adopt(self, package: Package, drive: Path) -> bool:
        """Copy a model out of another machine's models, or out of files downloaded by hand."""
        if not (found := _copy_of(package, drive) or _downloads_of(package, drive)):
            return False
        say(f"Copying {package.name}.")
        draft = self._draft(package)
        for name, (original, checksum) in found.items():
            if not original.is_file():
                raise BadInput(f"{original} is missing; copy the whole folder")
            shutil.copyfile(original, draft / name)
            if checksum and sha256(draft / name) != checksum:
                raise BadInput(f"{original} has the wrong checksum; it is damaged, or another version")
        self._publish(package, draft)
        return True

    def remove(self, package: Package) -> None:
        home, partial = catalogue.folder(package, self._settings), self._root / ".partial" / package.name
        if not (home.exists() or partial.exists()):
            raise NotFound(f"{package.name} is not installed")
        self._put_aside(home)
        _discard(partial)

    def _check_means(self, package: Package, source: Source, arrived: Path) -> None:
        if source.converter and not convert.runs_here(source.converter):
            raise Refused("it has to be converted on an x86 PC, with scripts/convert-for-npu")
        if source.memory_mb > (free := free_memory_mb()):
            raise Refused(f"converting it takes {source.memory_mb} MB of memory, and {free} MB are free")
        needed = source.size_mb - sum(file.stat().st_size for file in arrived.iterdir()) // 10**6
        if source.converter:
            needed += source.size_mb + package.size_mb + CONVERTER_DISK_MB
        if needed > (free := shutil.disk_usage(self._root).free // 10**6):
            raise AimeError(f"{package.name} needs {needed} MB in {self._root}, and {free} MB are free")

    def _draft(self, package: Package) -> Path:
        draft = self._scratch / "drafts" / package.name
        _discard(draft)
        draft.mkdir(parents=True)
        return draft

    def _publish(self, package: Package, draft: Path) -> None:
        content = sorted(file for file in draft.iterdir() if file.name != CHECKSUMS)
        (draft / CHECKSUMS).write_text("".join(f"{sha256(file)}  {file.name}\n" for file in content))
        for path in *content, draft / CHECKSUMS, draft:
            files.sync(path)
        home = catalogue.folder(package, self._settings)
        self._put_aside(home)
        draft.rename(home)
        files.sync(self._root)
        _discard(self._root / ".partial" / package.name)
        say(f"Installed {package.name}.")

    def _put_aside(self, home: Path) -> None:
        if home.exists():
            self._scratch.mkdir(parents=True, exist_ok=True)
            home.replace(self._scratch / f"old-{home.name}")


def _copy_of(package: Package, drive: Path) -> dict[str, tuple[Path, str]]:
    for home in drive / package.name, drive / "models" / package.name, drive:
        if home.name == package.name and (home / CHECKSUMS).is_file():
            lines = re.findall(r"([0-9a-fA-F]{64}) +\*?(.*\S)", files.read_text(home / CHECKSUMS))
            names = {Path(name).name: checksum.lower() for checksum, name in lines}
            entry = package.name + package.suffix if isinstance(package, Model) and package.suffix else None
            if not names or (entry and entry not in names):
                raise BadInput(f"{home / CHECKSUMS} is damaged; copy the folder again")
            return {name: (home / name, checksum) for name, checksum in names.items()}
    return {}


def _downloads_of(package: Package, drive: Path) -> dict[str, tuple[Path, str]]:
    for source in package.sources:
        for home in drive / package.name, drive:
            found = {file.name: (home / Path(file.path).name, file.sha256) for file in source.files}
            if found and not source.converter and all(path.is_file() for path, _ in found.values()):
                return found
    return {}


def _discard(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)

"""Where a backup lies: a folder on this machine, or one on a host that rsync reaches over SSH."""

import errno
import filecmp
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from aime_appliance import files
from aime_appliance.errors import AimeError, BadInput

ROOT = "aime-backup"
LARGE_BYTES = 2**20  # such a file is read for comparing only if its time differs
FAT_SECONDS = 2  # its times are that coarse
REMOVABLE = (Path("/mnt"), Path("/media"), Path("/run/media"))
# These say nothing about the next file, which is worth having. FAT takes none of 4 GB.
FAULTS_OF_ONE_FILE = (errno.EFBIG, errno.EIO)
FSTAB = Path("/etc/fstab")


def parse(text: str) -> "Folder | Host":
    """A path, or `[user@]host:path`. Either may name the backup's own folder or the one that holds it."""
    text = text.strip()
    if not text:
        raise BadInput("name a folder or HOST:FOLDER, or set one with 'aime config set backup_to'")
    if "://" in text:
        raise BadInput(f"'{text}' is an address: write a folder, or USER@HOST:FOLDER")
    text = re.sub(rf"(^|(?<=[/:])){ROOT}/*$", "", text) or "."
    if re.match(r"[^/]+:", text):
        return Host(text)
    return Folder(Path(os.path.expanduser(text)).absolute())  # noqa: PTH111 (an unknown ~user must not raise)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.root = path / ROOT

    def __str__(self) -> str:
        return str(self.path)

    def shares_disk_with(self, *others: Path) -> bool:
        nearest = next(path for path in (self.path, *self.path.parents) if path.exists())
        return nearest.stat().st_dev in [other.stat().st_dev for other in others]

    def lacks_its_disk(self) -> bool:
        """Whether this is where a disk gets mounted, and none is."""
        path = self.path.resolve()
        lineage = [path, *path.parents]
        listed = _fstab_mount_points()
        if any(folder in listed and not folder.is_mount() for folder in lineage):
            return True
        for base in REMOVABLE:
            if base in lineage:
                return not any(folder.is_mount() for folder in lineage[: lineage.index(base) + 1])
        return False

    def push(self, staged: Path) -> dict[Path, OSError]:
        """Mirror each staged folder. Those that are not staged stay. Returns the files that failed."""
        failed: dict[Path, OSError] = {}
        if not self.path.parent.is_dir():
            raise BadInput(f"{self.path.parent} does not exist")
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            for folder in sorted(staged.glob("*/*")):
                failed |= _mirror(folder, self.root / folder.relative_to(staged))
            for folder in (*self.root.iterdir(), self.root, self.path):
                files.sync(folder)
        except OSError as error:
            raise AimeError(f"the backup to {self} failed: {error.strerror}") from None
        return failed

    def pull(self, into: Path, skip: set[str]) -> None:
        if not self.root.is_dir():
            hint = ": is its disk mounted?" if self.lacks_its_disk() else ""
            raise BadInput(f"there is no backup in {self.path}{hint}")
        for folder in self.root.glob("*/*/"):
            if folder.name not in skip:
                _mirror(folder, into / folder.relative_to(self.root))  # the manifest tells what is missing


def content(folder: Path) -> list[Path]:
    """Its files, relative to it, without the drafts of writes that are under way."""
    found = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    return sorted(path.relative_to(folder) for path in found)


def _mirror(source: Path, target: Path) -> dict[Path, OSError]:
    names, failed = content(source), {}
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            if not _same(source / name, target / name):
                with files.replacing(target / name) as draft:
                    shutil.copyfile(source / name, draft)
                    _copy_time(source / name, draft)
        except OSError as error:
            if error.errno not in FAULTS_OF_ONE_FILE:
                raise
            failed[source / name] = error
    if not failed:  # or the file that goes might be the only copy of the audio
        for path in list(target.rglob("*")):
            if path.is_file() and path.relative_to(target) not in names:
                path.unlink()
    return failed


def _same(source: Path, target: Path) -> bool:
    """The size alone does not tell: audio keeps it when a passage is struck out."""
    if not target.exists() or (ours := source.stat()).st_size != (theirs := target.stat()).st_size:
        return False
    if ours.st_size >= LARGE_BYTES and abs(ours.st_mtime - theirs.st_mtime) <= FAT_SECONDS:
        return True
    if (same := filecmp.cmp(source, target, shallow=False)) and ours.st_size >= LARGE_BYTES:
        _copy_time(source, target)
    return same


def _copy_time(source: Path, target: Path) -> None:
    with suppress(PermissionError):  # the next backup then compares the contents
        os.utime(target, ns=(source.stat().st_mtime_ns,) * 2)


def _fstab_mount_points() -> set[Path]:
    with suppress(OSError):
        rows = (line.split() for line in FSTAB.read_text(errors="replace").splitlines())
        points = (row[1] for row in rows if len(row) > 1 and not row[0].startswith("#"))
        return {Path(point.replace("\\040", " ")) for point in points if point.startswith("/")}
    return set()


class Host:
    def __init__(self, address: str) -> None:
        if address.startswith("-") or "::" in address.rpartition("]")[2]:
            raise BadInput(f"'{address}' is not of the form USER@HOST:FOLDER")
        self._address = address
        address = re.sub(r":~(/|$)", ":", address)  # no shell expands it, and paths start in the home anyway
        self._folder = address if address.endswith((":", "/")) else f"{address}/"

    def __str__(self) -> str:
        return self._address

    def push(self, staged: Path) -> dict[Path, OSError]:
        """rsync too goes on past a file that fails, but it then ends with an error."""
        keep_others = [f"--filter=R /{ROOT}/*/*/**", "--filter=P *"]
        options = ["--copy-links", "--times", "--delay-updates", "--delete-after", *keep_others]
        self._rsync(options, str(staged), self._folder)
        return {}

    def pull(self, into: Path, skip: set[str]) -> None:
        known = "".join(f"/items/{name}\n" for name in skip)
        options = ["--exclude-from=-", "--fsync", "--chmod=ugo=rwX"]  # our umask decides, not the host's
        self._rsync(options, f"{self._folder}{ROOT}/", f"{into}/", known)

    def _rsync(self, options: list[str], source: str, target: str, text: str = "") -> None:
        if not shutil.which("rsync"):
            raise AimeError("a backup on another host needs rsync: sudo apt install rsync")
        ssh = "ssh -o ConnectTimeout=20" + ("" if sys.stdin and sys.stdin.isatty() else " -o BatchMode=yes")
        command = ["rsync", "--recursive", "--protect-args", "--timeout=600", *options, "--", source, target]
        done = subprocess.run(
            command, input=text, capture_output=True, errors="replace", env={"RSYNC_RSH": ssh, **os.environ}
        )
        if done.returncode:
            lines = [line for line in done.stderr.splitlines() if line and not line.startswith("Warning:")]
            guess = "does the folder above it exist, and is there room?"  # the host's own words can get lost
            raise AimeError(f"{self}: {lines[0] if lines else f'rsync error {done.returncode}: {guess}'}")

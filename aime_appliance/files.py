"""Files that survive a power cut: replaced whole, or appended to line by line."""

import fcntl
import os
import threading
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from aime_appliance.errors import BadInput, Damaged

T = TypeVar("T")
ENCODINGS = [
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "iso8859-1", "iso8859-2",
    "mac-roman", "koi8-r", "cp850", "cp866", "cp874", "cp932", "cp949", "gb18030", "big5",
]  # fmt: skip
_BAD_BYTE = "\N{REPLACEMENT CHARACTER}"


def sync(path: Path) -> None:
    """Put a file's content, or a folder's list of names, on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to. It takes the place of `path` only if the block ends well."""
    draft = path.with_name(f".{path.name}.{threading.get_native_id()}.draft")
    try:
        yield draft
        sync(draft)
        draft.replace(path)
        sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def remove_dead_drafts(folder: Path) -> None:
    """Those of writers that were killed. They take room, and may hold words that are gone elsewhere."""
    for draft in folder.glob(".*.[0-9]*.draft"):
        try:
            os.kill(int(draft.suffixes[-2][1:]), 0)
        except ProcessLookupError:
            draft.unlink(missing_ok=True)
        except (PermissionError, ValueError):
            continue


def write(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def read_text(path: Path, most_mb: int = 1) -> str:
    """A file that a person saved, in whatever encoding their editor chose."""
    import chardet

    if (size := path.stat().st_size) > most_mb * 2**20:
        raise BadInput(f"{path.name} is past the limit of {most_mb} MB")
    content = path.read_bytes()
    encoding = chardet.detect(content, max_bytes=size + 1, include_encodings=ENCODINGS)["encoding"] or "utf-8"
    if not encoding.lower().startswith(("utf", "ascii")):
        _refuse_damaged_utf8(path.name, content.decode(errors="replace"))
    return path.read_text(encoding, errors="replace")


def _refuse_damaged_utf8(name: str, text: str) -> None:
    """One bad byte makes it pass for an older encoding, in which every other accent would be wrong."""
    bad = text.count(_BAD_BYTE)
    if 0 < bad <= len(text) - len(text.encode("ascii", "ignore")) - bad:
        line = text.count("\n", 0, text.index(_BAD_BYTE)) + 1
        raise BadInput(f"{name} is UTF-8 but for a character in line {line}: type that again")


def read_toml(path: Path) -> dict[str, Any]:
    """Its values, by their names as `spelled`."""
    try:
        return {spelled(name): value for name, value in tomllib.loads(read_text(path)).items()}
    except (ValueError, RecursionError) as error:
        form = 'a line must read name = "value", with straight quotation marks and plain spaces'
        raise BadInput(f"{path}: {error}; {form}") from None


def spelled(name: str) -> str:
    """`llm_url` for `LLM-URL`."""
    return name.lower().replace("-", "_")


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[None]:
    """Hold a lock between processes. Without `wait`, raise BlockingIOError if it is taken."""
    with path.open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield


class Document(Generic[T]):
    """One record in a JSON file."""

    def __init__(self, path: Path, record: type[T]) -> None:
        self.path = path
        self._record = record

    def read(self) -> T | None:
        try:
            return msgspec.json.decode(self.path.read_bytes(), type=self._record)
        except FileNotFoundError:
            return None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise Damaged(f"{self.path} is damaged") from error

    def write(self, record: T) -> None:
        write(self.path, msgspec.json.encode(record))


class Journal(Generic[T]):
    """Records in a JSON Lines file with one writer. A line that a crash tore is passed over."""

    def __init__(self, path: Path, record: type[T]) -> None:
        self.path = path
        self._decoder = msgspec.json.Decoder(record)

    def __iter__(self) -> Iterator[T]:
        try:
            file = self.path.open("rb")
        except FileNotFoundError:
            return
        with file:
            for line in file:
                try:
                    yield self._decoder.decode(line)
                except (msgspec.DecodeError, UnicodeDecodeError):
                    continue

    def append(self, record: T) -> None:
        with self.path.open("ab") as file:
            first = file.tell() == 0
            # Starting with the line break keeps the record apart from a torn tail.
            file.write(b"\n" + msgspec.json.encode(record))
        sync(self.path)
        if first:
            sync(self.path.parent)

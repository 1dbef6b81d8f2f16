"""Who may use the page: paired browsers and programs, each known by the hash of its token."""

import hashlib
import secrets
import time
from pathlib import Path

from msgspec import Struct
from tinydb import where

from aime_appliance.config import Settings
from aime_appliance.errors import BadInput, Damaged, NotFound
from aime_appliance.library import tables

MAX_NAME_LENGTH = 60


class Phone(Struct, frozen=True):
    id: str
    name: str
    paired: float


def web_folder(settings: Settings) -> Path:
    """Outside the library, so that no backup holds a key and no restore revives a revoked token."""
    home = Path(settings.home)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    (home / "web").mkdir(exist_ok=True)
    return home / "web"


class Phones:
    def __init__(self, settings: Settings) -> None:
        self.path = web_folder(settings) / "phones.json"

    def all(self) -> list[Phone]:
        return list(self._by_hash().values())

    def holding(self, token: str) -> Phone | None:
        return self._by_hash().get(_hashed(token))

    def add(self, name: str) -> str:
        """The new token. It cannot be had again."""
        name = " ".join(name.split())
        if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
            raise BadInput(f"a name needs 1 to {MAX_NAME_LENGTH} printable characters")
        token = f"aime_{secrets.token_urlsafe(32)}"
        with tables.writing(self.path) as table:
            if not self._by_hash():
                self.path.unlink(missing_ok=True)
            row = {"id": secrets.token_hex(3), "name": name, "paired": time.time(), "hash": _hashed(token)}
            table.insert(row)
        return token

    def revoke(self, phone_id: str) -> None:
        with tables.writing(self.path) as table:
            if not table.remove(where("id") == phone_id.strip().lower()):
                raise NotFound(f"nothing is paired as '{phone_id}'")

    def _by_hash(self) -> dict[str, Phone]:
        """A damaged file admits nobody, and the next pairing replaces it."""
        try:
            rows = tables.reading(self.path).all()
            return {row["hash"]: Phone(row["id"], row["name"], row["paired"]) for row in rows}
        except (Damaged, KeyError):
            return {}


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()

"""One-time codes. They live in memory and expire by uptime, so that a wrong clock changes nothing."""

import secrets
import threading
from typing import NamedTuple

from bottle import HTTPError

from aime_appliance.library.phones import Phone, Phones
from aime_appliance.library.recording import uptime
from aime_appliance.protocol.web import INVITATION_MINUTES

LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that is easily taken for another
LENGTH = 8
WRONG_CODES_A_MINUTE = 5


class _Open(NamedTuple):
    until: float
    inviter: Phone | None


class Invitations:
    def __init__(self, phones: Phones) -> None:
        self._phones = phones
        self._lock = threading.Lock()
        self._open: dict[str, _Open] = {}
        self._misses: list[tuple[float, str]] = []

    def new(self, inviter: Phone | None = None) -> str:
        code = "".join(secrets.choice(LETTERS) for _ in range(LENGTH))
        with self._lock:
            self._forget_the_past()
            self._open[code] = _Open(uptime() + 60 * INVITATION_MINUTES, inviter)
        return f"{code[:4]}-{code[4:]}"

    def redeem(self, typed: str, name: str, address: str) -> str:
        """A token for a good code. Guesses are counted by address, so that nobody can lock the owner out."""
        code = "".join(filter(str.isalnum, typed.rpartition("#")[2])).upper()
        with self._lock:
            self._forget_the_past()
            if sum(address == missed for _, missed in self._misses) >= WRONG_CODES_A_MINUTE:
                raise HTTPError(429, "too many wrong codes: wait a minute", Retry_After="60")
            found = self._open.get(code)
            if not found or found.inviter not in (None, *self._phones.all()):
                self._misses.append((uptime(), address))
                raise HTTPError(403, "this code is wrong, used or too old")
            token = self._phones.add(name)
            del self._open[code]
            return token

    def _forget_the_past(self) -> None:
        now = uptime()
        self._open = {code: found for code, found in self._open.items() if found.until > now}
        self._misses = [miss for miss in self._misses if miss[0] > now - 60]

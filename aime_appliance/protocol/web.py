"""Requests to the web service."""

from msgspec import Struct

from aime_appliance.protocol.wire import Request

INVITATION_MINUTES = 10


class GetAddress(Request[str], frozen=True):
    """The page's URL: on the network if it is served there. With port 0, only the service knows it."""


class Invitation(Struct, frozen=True):
    """One code, in each form in which it can reach a browser."""

    code: str
    local_link: str  # for a browser on this machine
    links: list[str]  # on the network: by name, then by address


class Invite(Request[Invitation], frozen=True):
    """A code that pairs one browser, within INVITATION_MINUTES."""

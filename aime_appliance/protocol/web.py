"""Requests to the web service."""

from aime_appliance.protocol.wire import Request


class GetAddress(Request[str], frozen=True):
    """The page's URL. With port 0, only the service knows it."""

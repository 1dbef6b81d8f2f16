"""The rule that keeps meetings at home: an LLM server is on this machine or on a private network."""

import socket
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import SplitResult, urlsplit

from aime_appliance.errors import BadInput, LlmUnreachable

# Listed by hand: `is_private` also takes link-local addresses, and tunnels that end on the internet.
PRIVATE = [
    ip_network(network)
    for network in ("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "::1/128", "fc00::/7")
]
LOCAL_DOMAINS = (".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain", ".fritz.box")


def parse(typed: str) -> SplitResult:
    """The base of the API, with or without `http://`, `/v1` or `/chat/completions`."""
    typed = typed.strip().strip("\"'")
    try:
        url = urlsplit(typed if "://" in typed else f"http://{typed}")
        (url.hostname or "").encode("idna")
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        usable = False
    if not usable or not typed.isprintable() or " " in typed:
        raise BadInput("llm_url must look like http://192.168.1.20:8080/v1")
    path = url.path.rstrip("/")
    return url._replace(path=path.removesuffix("/chat/completions") if path else "/v1", fragment="")


def addresses(url: SplitResult) -> list[str]:
    """The host's private addresses. Connect to one of these, as a second look-up could differ."""
    try:
        found = socket.getaddrinfo(url.hostname, None, type=socket.SOCK_STREAM)
    except OSError:
        raise LlmUnreachable(f"the LLM server {url.hostname} cannot be found") from None
    allowed = [address for *_, place in found if (address := _private(str(place[0])))]
    if not allowed:
        raise _refusal(url)
    return allowed


def check(typed: str) -> None:
    """Raise BadInput for a URL that would be refused. It connects nowhere, and the server may be off."""
    url = parse(typed)
    try:
        addresses(url)
    except LlmUnreachable:
        host = str(url.hostname).rstrip(".")
        if ":" in host or ("." in host and not host.endswith(LOCAL_DOMAINS)):
            raise _refusal(url) from None


def _private(text: str) -> str | None:
    address = ip_address(text)
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    if address.is_unspecified:  # servers announce themselves as 0.0.0.0, which means this machine
        return "127.0.0.1" if address.version == 4 else "::1"
    return str(address) if any(address in network for network in PRIVATE) else None


def _refusal(url: SplitResult) -> BadInput:
    return BadInput(f"llm_url is refused: {url.hostname} has no loopback or private address")

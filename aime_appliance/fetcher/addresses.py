"""Which addresses are on the internet, and not in the owner's home or office."""

from ipaddress import IPv6Address, IPv6Network, ip_address, ip_network

_UNICAST = ip_network("2000::/3")
# `is_global` lets these through, although they lead to a gateway or wrap another address.
_TUNNELS = [ip_network(network) for network in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16")]


def is_public(text: str) -> bool:
    address = ip_address(text)
    return (
        address.is_global
        and not address.is_multicast
        and (address.version == 4 or address in _UNICAST)
        and not any(address in network for network in _TUNNELS)
    )


def is_next_door(own: str, other: str) -> bool:
    """With IPv6, the devices of a LAN have public addresses too."""
    mine, theirs = ip_address(own), ip_address(other)
    if isinstance(mine, IPv6Address):
        return theirs in IPv6Network((int(mine), 56), strict=False)
    return mine == theirs

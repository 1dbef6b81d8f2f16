import socket

import pytest
from msgspec.structs import replace

from aime_appliance.engines import llm_url
from aime_appliance.engines.lan import LanServer
from aime_appliance.errors import BadInput
from aime_appliance.protocol.models import Complete

NAMES = {
    "llm.example.com": ["203.0.113.5"],
    "sneaky.local": ["203.0.113.5"],
    "nas.local": ["192.168.1.20"],
    "both.example.com": ["2001:db8::1", "192.168.1.20"],
}


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    """Names come from the table above, and any attempt to connect fails the test."""
    resolve = socket.getaddrinfo

    def look_up(host, port, *_, **options):
        hosts = NAMES.get(host, [host])
        return [
            found for each in hosts for found in resolve(each, port, flags=socket.AI_NUMERICHOST, **options)
        ]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it connected"))


@pytest.mark.parametrize(
    "host",
    [
        *["203.0.113.5", "172.32.0.1", "100.64.0.1", "169.254.7.7", "224.0.0.1", "llm.example.com"],
        *["sneaky.local", "3405803781", "0xcb.0.0x71.5", "127.0.0.1@203.0.113.5", "[2001:db8::1]"],
        *["[fe80::7]", "[::ffff:203.0.113.5]", "[2002:cb00:7105::1]", "[64:ff9b::cb00:7105]"],
    ],
)
def test_other_addresses_are_refused_by_the_check_and_by_the_engine(host, settings):
    url = f"http://{host}:8080/v1"
    with pytest.raises(BadInput, match="no loopback or private address"):
        llm_url.check(url)
    with pytest.raises(BadInput, match="no loopback or private address"):
        LanServer(None, replace(settings, llm_url=url))(Complete(system="", prompt="Hello", max_tokens=5))


@pytest.mark.parametrize(
    "host",
    ["127.0.0.1", "10.1.2.3", "172.31.0.1", "192.168.0.2", "[::1]", "[fd12::1]", "0.0.0.0", "nas.local"],
)
def test_private_addresses_pass(host):
    assert llm_url.addresses(llm_url.parse(f"http://{host}:8080/v1"))


def test_only_the_private_address_of_a_host_is_used():
    assert llm_url.addresses(llm_url.parse("both.example.com:8080")) == ["192.168.1.20"]


def test_a_name_that_cannot_be_found_passes_only_if_it_is_a_local_one():
    llm_url.check("http://switched-off.local:8080/v1")
    llm_url.check("http://desktop:8080/v1")
    with pytest.raises(BadInput, match="refused"):
        llm_url.check("https://api.example.org/v1")


@pytest.mark.parametrize(
    "typed",
    [
        "nas:8080",
        "http://nas:8080/",
        " HTTP://nas:8080/v1/ ",
        '"nas:8080/v1"',
        "nas:8080/v1/chat/completions",
    ],
)
def test_a_url_may_be_typed_in_many_ways(typed):
    assert llm_url.parse(typed).geturl() == "http://nas:8080/v1"


@pytest.mark.parametrize(
    "typed", ["ftp://nas", "http://", "nas:port", "http://[::1", "a b", "a..b", "nas\n/v1"]
)
def test_what_is_no_url_is_named(typed):
    with pytest.raises(BadInput, match="must look like"):
        llm_url.check(typed)

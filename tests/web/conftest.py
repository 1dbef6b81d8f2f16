import pytest
from cheroot import wsgi

from aime_appliance import config
from aime_appliance.web.server import serving
from tests.web import rig


@pytest.fixture(autouse=True)
def any_port(home, monkeypatch):
    monkeypatch.setenv("AIME_PORT", "0")
    monkeypatch.setenv("AIME_HTTPS_PORT", "0")
    monkeypatch.setattr(wsgi.Server, "expiration_interval", 0.02)  # how long stopping takes


@pytest.fixture
def lan(monkeypatch):
    monkeypatch.setenv("AIME_LAN", "on")


@pytest.fixture
def site(any_port):
    """The web service, in this process."""
    with serving(config.load()) as web:
        yield web.site


@pytest.fixture
def owner(site):
    with rig.paired(site.local_address) as client:
        yield client


@pytest.fixture
def stranger(site):
    with rig.client(site.local_address) as client:
        yield client

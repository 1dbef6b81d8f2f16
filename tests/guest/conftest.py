import pytest


def pytest_addoption(parser):
    parser.addoption("--cuts", type=int, default=20, help="how often the guest's power is cut")


@pytest.fixture(scope="session")
def box():
    from tests.guest.box import Box

    box = Box()
    box.power_on()
    try:
        if not box.succeeds("test -e /srv/installed"):
            box.install()
        box.wait_for_services()
        yield box
        box.run("sync")
    finally:
        box.cut_power()


@pytest.fixture
def room(box):
    """A microphone that hears the room."""
    box.play_room()
    yield
    if box.captured() is not None:  # a check failed in the middle of a meeting
        box.aime("record stop")
    box.end_room()

import pytest

from tests.doubles.rock5 import Rock5


@pytest.fixture
def board(tmp_path):
    return Rock5(tmp_path / "sysroot")

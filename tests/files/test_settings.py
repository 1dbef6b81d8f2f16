import pytest

from aime_appliance import config
from aime_appliance.errors import BadInput
from tests.support import aime


@pytest.fixture
def saved(home):
    home.mkdir()
    return config.path()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_variables_go_before_the_file_and_comments_stay(saved, monkeypatch, encoding):
    saved.write_text('# Büro\r\nPort = 9000\r\nmic = "hw:1"\r\n', encoding)
    monkeypatch.setenv("AIME_MIC", "hw:2")
    config.save("threads", "3")
    assert (config.load().port, config.load().mic, config.load().threads) == (9000, "hw:2", 3)
    assert "# Büro" in saved.read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [("prot = 1", "prot"), ('port = "high"', "port"), ("port = ", "line 1|end of document")],
)
def test_a_mistake_is_named(saved, text, cause):
    saved.write_text(text)
    with pytest.raises(BadInput, match=cause):
        config.load()


def test_a_bad_value_is_not_saved_and_a_secret_is_not_shown(saved):
    assert aime("config", "set", "llm_key", "hunter2").returncode == 0
    assert aime("config", "set", "port", "99999").returncode == 2
    assert "hunter2" not in aime("config").stdout
    assert (config.load().llm_key, config.load().port) == ("hunter2", 8480)

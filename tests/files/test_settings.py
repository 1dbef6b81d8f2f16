import pytest
from click.testing import CliRunner

from aime_appliance import config, intake
from aime_appliance.cli.settings import settings_group
from aime_appliance.errors import BadInput
from aime_appliance.records import Options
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


def test_values_are_understood_as_people_type_them(saved, monkeypatch):
    saved.write_text('Recogniser = "Whisper"\nlan = true\nllm-context = "8192"\n')
    monkeypatch.setenv("AIME_OUTSIDE_SOURCES", "Yes")
    found = config.load()
    assert (found.recogniser, found.lan, found.llm_context) == ("whisper", "on", 8192)
    assert configure("get", "Outside-Sources") == "true\n"


@pytest.mark.parametrize(("typed", "code"), [("German", "de"), ("DE", "de"), ("Auto", None)])
def test_a_language_in_the_file_may_be_typed_in_any_way(saved, typed, code):
    saved.write_text(f'language = "{typed}"')
    assert intake.in_force(config.load(), Options(), "audio").language == code


def test_a_mistyped_language_is_named_before_any_work(saved):
    saved.write_text('output_language = "Germna"')
    with pytest.raises(BadInput, match="unknown language 'germna'"):
        intake.check(config.load(), Options())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("prot = 1", "no setting 'prot': did you mean 'port'"),
        ('port = "high"', "port must be a whole number from 0 and up to 65535"),
        ('max_hours = "2,5"', "max_hours must be a number such as 2.5, over 0 and up to 24"),
        ('recogniser = "off"', "one of parakeet, whisper"),
        ("outside_sources = 2", "true or false"),
        ("llm_key = 1234", "a text in quotation marks"),
        ("[aime]\nport = 1", r"remove \[aime\]"),
        ("port = ", "line 1|end of document"),
        ("language = “de”", "line 1.*straight quotation marks"),
    ],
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


def configure(*arguments):
    return CliRunner().invoke(settings_group, arguments, catch_exceptions=False).output


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("cooling", "nonsense"),
        ("cooling", "missing.toml"),
        ("language", "nonsense"),
        ("preset", "nonsense"),
        ("llm", "nonsense"),
        ("llm", "missing.gguf"),
        ("voice_model", "missing.onnx"),
        ("vision_url", "ftp://127.0.0.1"),
        ("backup_to", "smb://nas/aime"),
    ],
)
def test_a_value_that_would_fail_later_is_refused_now(saved, name, value):
    with pytest.raises(BadInput):
        configure("set", name, value)
    assert not saved.exists()


def test_values_are_saved_as_the_services_need_them(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.gguf").touch()
    for name, value in {
        "llm": "own.gguf",
        "language": "German",
        "cooling": "fan",
        "search_key": "k3y",
    }.items():
        configure("set", name, value)
    settings = config.load()
    assert (settings.llm, settings.language, settings.cooling) == (str(tmp_path / "own.gguf"), "de", "fan")
    assert "k3y" not in configure()


@pytest.mark.parametrize("name", ["models", "backup_to", "import_folders", "mic"])
def test_a_relative_path_is_saved_in_full(saved, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("AIME_MODELS", raising=False)
    (tmp_path / "here").touch()
    configure("set", name, "here")
    assert getattr(config.load(), name) == str(tmp_path / "here")


def test_unset_takes_an_unknown_name_only_to_remove_it(saved):
    saved.write_text("Prot = 1\n")
    with pytest.raises(BadInput, match="no setting 'nonsense'"):
        configure("unset", "nonsense")
    configure("unset", "prot")
    assert config.load().port == 8480


def test_a_file_past_the_limit_is_refused(saved):
    saved.write_text("#" * 2**21)
    with pytest.raises(BadInput, match="limit of 1 MB"):
        config.load()

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from aime_appliance import config
from aime_appliance.cli.main import aime
from aime_appliance.engines import catalogue, convert, download, fetch, store
from aime_appliance.errors import AimeError, BadInput, Damaged, ModelMissing, NotFound
from tests.doubles.rock5 import Rock5
from tests.engines.hub import MODELS, RUNTIME, Hub, content

SHOUT = """import pathlib, sys
source, target = map(pathlib.Path, sys.argv[1:])
(target / "ears.bin").write_bytes((source / "raw").read_bytes().upper())
"""


@pytest.fixture(autouse=True)
def hub(serve, no_models, monkeypatch, tmp_path):
    hub = Hub()
    hub.server = serve(hub)
    monkeypatch.setenv("HF_ENDPOINT", hub.server.url)
    monkeypatch.setenv("AIME_MEMORY_MB", "16000")
    monkeypatch.setattr(catalogue, "MODELS", MODELS)
    monkeypatch.setattr(catalogue, "RUNTIME", RUNTIME)
    monkeypatch.setattr(download, "PAUSES", (0, 0))
    monkeypatch.setattr(convert, "PROGRAMS", tmp_path)
    monkeypatch.setitem(convert.NEEDS, "shout", "gguf")
    monkeypatch.setattr(convert.Workshop, "python", lambda *_: Path(sys.executable))
    (tmp_path / "shout.py").write_text(SHOUT)
    return hub


@pytest.fixture
def settings(hub):
    return config.load()


def models(*arguments):
    return CliRunner().invoke(aime, ["models", *map(str, arguments)], catch_exceptions=False)


def present():
    return [row["name"] for row in json.loads(models("--json").stdout) if row["installed"]]


def test_after_set_up_the_hub_is_left_alone(hub, settings, no_models):
    fetch.ensure(fetch.ROLES, settings)
    assert present() == ["ears", "whisper", "turns", "voices", "large"]
    assert catalogue.location(MODELS[0], settings).read_bytes() == content("ears")
    subprocess.run(["sha256sum", "--check", "--quiet", store.CHECKSUMS], cwd=no_models / "ears", check=True)
    hub.server.seen.clear()
    fetch.ensure(fetch.ROLES, settings)
    assert not hub.server.seen


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"memory_mb": 3000}, ["small"]),
        ({"llm": " Toy"}, ["toy"]),
        ({"llm": "small-npu"}, ["small"]),
        ({"llm_url": "http://127.0.0.1:9/v1"}, []),
    ],
)
def test_the_llm_follows_the_settings(settings, changes, expected):
    fetch.ensure(["llm"], replace(settings, **changes))
    assert present() == expected
    assert catalogue.installed("llm", replace(settings, **changes))


def test_a_model_that_is_only_by_choice_does_not_stand_in(settings):
    models("fetch", "toy")
    assert not catalogue.installed("llm", settings)


@pytest.mark.parametrize(
    "changes", [{"llm": "huge"}, {"llm": "/nowhere/a.gguf"}, {"voice_model": "/no.onnx"}]
)
def test_a_wrong_setting_is_named(settings, changes):
    with pytest.raises(BadInput, match=next(iter(changes.values()))):
        fetch.ensure(["voice", "llm"], replace(settings, **changes))


@pytest.mark.parametrize(
    ("gigabytes", "driver", "expected"),
    [
        (8, "0.9.8", ["large-npu", "large", "rockchip-runtime"]),
        (4, "0.9.10", ["small-npu", "small", "rockchip-runtime"]),
        (8, "0.9.6", ["large"]),
    ],
)
def test_a_board_gets_an_llm_for_the_npu_and_one_for_the_cpu(
    tmp_path, monkeypatch, gigabytes, driver, expected
):
    Rock5(tmp_path / "board", gigabytes).write("sys/module/rknpu/version", driver)
    monkeypatch.setenv("AIME_SYSROOT", str(tmp_path / "board"))
    monkeypatch.delenv("AIME_MEMORY_MB")
    assert ("NPU will not be used" in models("fetch").stderr) == (driver == "0.9.6")
    assert present()[4:] == expected


def test_a_refused_model_gives_way_to_the_next_and_says_so(hub):
    hub.statuses["large"] = 403
    assert "refuses it (status 403)" in models("fetch").stderr
    assert present()[-1] == "small"


def test_a_hub_that_is_out_of_order_does_not_cost_the_better_model(hub, settings):
    hub.statuses["large"] = 503
    with pytest.raises(ModelMissing, match="out of order"):
        fetch.ensure(["llm"], settings)
    assert not present()


def test_without_a_network_the_way_out_is_named(hub, settings):
    hub.server.stop()
    with pytest.raises(ModelMissing, match=r"cannot be reached.*--from FOLDER"):
        fetch.ensure(["parakeet"], settings)


def test_a_refused_file_is_converted_and_the_tools_are_thrown_away(hub, settings, no_models):
    hub.statuses["ears"] = 403
    fetch.ensure(["parakeet"], settings)
    assert (no_models / "ears/ears.bin").read_bytes() == content("raw-ears").upper()
    left = sorted(path.name for path in no_models.rglob("*") if path.is_file())
    assert left == [".lock", "SHA256SUMS", "conversion.log", "ears.bin"]


def test_a_failed_conversion_installs_nothing_and_keeps_the_download(hub, settings, tmp_path):
    hub.statuses["ears"] = 403
    (tmp_path / "shout.py").write_text(SHOUT + "sys.exit(1)")
    with pytest.raises(ModelMissing, match=r"conversion failed; see .*conversion\.log"):
        fetch.ensure(["parakeet"], settings)
    assert not present()
    (tmp_path / "shout.py").write_text(SHOUT)
    hub.statuses["raw-ears"] = 500
    fetch.ensure(["parakeet"], settings)
    assert present() == ["ears"]


def test_nothing_is_downloaded_without_the_memory_or_the_disk_for_it(hub, settings, monkeypatch):
    monkeypatch.setattr(store, "free_memory_mb", lambda: 0)
    with pytest.raises(ModelMissing):
        models("fetch", "--convert", "ears")
    full = shutil.disk_usage("/")._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    with pytest.raises(AimeError, match="needs 1 MB"):
        fetch.ensure(["llm"], settings)
    assert not hub.server.seen


def test_a_refused_voice_model_is_tried_once_until_the_user_asks(hub, settings, capsys):
    hub.statuses["voices"] = 403
    fetch.ensure(["voice"], settings)
    fetch.ensure(["voice"], settings)
    assert len(hub.server.seen) == capsys.readouterr().err.count("no speakers") == 1
    hub.statuses.clear()
    models("fetch")
    assert "voices" in present()


def test_whisper_is_needed_only_as_the_recogniser(hub, settings):
    hub.statuses["whisper"] = 403
    fetch.ensure(["whisper"], settings)
    with pytest.raises(ModelMissing):
        fetch.ensure(["whisper"], replace(settings, recogniser="whisper"))


def test_a_download_goes_on_where_the_connection_broke(hub, settings):
    hub.bytes_at_once = 2000
    fetch.ensure(["llm"], settings)
    assert [seen.headers.get("Range") for seen in hub.server.seen][:3] == [None, "bytes=2000-", "bytes=4000-"]
    assert present() == ["large"]


@pytest.mark.parametrize("resumes", [True, False])
def test_the_next_run_finishes_a_download(hub, settings, resumes):
    hub.bytes_at_once, hub.resumes = 2000, False
    with pytest.raises(ModelMissing):
        fetch.ensure(["llm"], settings)
    assert not present()
    hub.bytes_at_once, hub.resumes = None, resumes
    fetch.ensure(["llm"], settings)
    assert (hub.server.seen[-1].headers["Range"], present()) == ("bytes=2000-", ["large"])


def test_a_wrong_file_is_discarded(hub, settings):
    hub.wrong.add("large")
    with pytest.raises(Damaged, match="checksum"):
        fetch.ensure(["llm"], settings)
    hub.wrong.clear()
    fetch.ensure(["llm"], settings)
    assert present() == ["large"]


def test_commands_side_by_side_fetch_each_model_once(hub, settings):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: fetch.ensure(fetch.ROLES, settings), range(4)))
    assert len(hub.server.seen) == len(present()) == 5


def test_remove(settings):
    models("fetch", "ears", "large")
    models("remove", "ears")
    assert present() == ["large"]
    for name, cause in ("ears", "not installed"), ("../large", "no model called"):
        with pytest.raises(NotFound, match=cause):
            models("remove", name)


@pytest.fixture
def drive(hub, no_models, tmp_path):
    models("fetch", "ears", "large")
    hub.server.stop()
    return no_models.rename(tmp_path / "USB stick")


@pytest.mark.parametrize(("part", "expected"), [("", ["ears", "large"]), ("large", ["large"])])
def test_models_come_from_another_machine(drive, part, expected):
    models("fetch", "--from", drive / part)
    assert present() == expected


def test_a_file_downloaded_by_hand_is_taken(tmp_path, hub):
    (tmp_path / "weights.bin").write_bytes(content("small"))
    models("fetch", "small", "--from", tmp_path)
    assert (present(), hub.server.seen) == (["small"], [])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "large.bin").write_bytes(content("large")[:-1]), "wrong checksum"),
        (lambda folder: (folder / "large.bin").unlink(), "is missing"),
        (lambda folder: (folder / "SHA256SUMS").write_text(""), "is damaged"),
        (shutil.rmtree, "does not hold large"),
    ],
)
def test_a_bad_copy_is_named_and_not_installed(drive, damage, cause):
    damage(drive / "large")
    with pytest.raises(BadInput, match=cause):
        models("fetch", "large", "--from", drive)
    assert not present()

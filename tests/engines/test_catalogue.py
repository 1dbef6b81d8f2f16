import pkgutil
import re
import subprocess
import sys

import pytest

from aime_appliance.engines import catalogue, convert
from tests.support import ROOT


@pytest.mark.parametrize("package", catalogue.packages(), ids=lambda package: package.name)
def test_every_model_is_pinned_and_documented(package):
    assert package.licence
    assert package.size_mb
    assert f"`{package.name}`" in (ROOT / "docs/models.md").read_text()
    for source in package.sources:
        for file in source.files:
            pinned = file.path if "://" in file.path else file.repository or source.repository
            assert re.search(r"[@/][0-9a-f]{40}\b", pinned)
            assert re.fullmatch("[0-9a-f]{64}", file.sha256) or file.name.endswith(
                (".json", ".txt", ".jinja")
            )
        if source.converter:
            assert (convert.PROGRAMS / f"{source.converter}.py").exists()
            assert convert.NEEDS[source.converter] in convert.ENVIRONMENTS
        elif getattr(package, "suffix", ""):
            assert package.name + package.suffix in [file.name for file in source.files]


def test_every_engine_exists():
    for engine in {model.engine for model in catalogue.MODELS} | {catalogue.LAN_SERVER}:
        assert callable(pkgutil.resolve_name(engine))


def test_with_nothing_to_fetch_nothing_heavy_is_imported():
    program = """
import sys
from aime_appliance import config
from aime_appliance.engines import fetch, llm_url
fetch.ensure(["llm"], config.Settings(home="", llm_url="http://127.0.0.1:9/v1"))
print({"httpx", "huggingface_hub", "numpy", "rich"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"

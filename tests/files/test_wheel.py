import shutil
import subprocess
import sys
import zipfile

from tests.support import ROOT


def test_a_wheel_holds_every_file_of_the_package(tmp_path):
    command = ["git", "ls-files", "-z", "aime_appliance"]
    listed = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout
    tracked = {name for name in listed.split("\0") if (ROOT / name).is_file()}
    assert "aime_appliance/py.typed" in tracked
    # From a copy, because setuptools also packs what an earlier build left in the checkout.
    for name in [*tracked, "setup.cfg", "pyproject.toml", "README.md", "LICENSE"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / name, tmp_path / name)
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=tmp_path, check=True)
    (wheel,) = tmp_path.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == tracked

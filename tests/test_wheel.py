import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

REPO = Path(__file__).parents[1]
PACKAGES = {"lit_hrl": "lit_hrl", "plugins": "lit_hrl_plugins", "configs": "lit_hrl_configs"}


def test_the_wheel_holds_every_module_and_preset(tmp_path):
    for folder in PACKAGES:
        shutil.copytree(REPO / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("setup.cfg", "pyproject.toml", "README.md"):
        shutil.copy(REPO / file, file)
    expected = {
        f"{package}/{path.relative_to(folder).as_posix()}"
        for folder, package in PACKAGES.items()
        for path in Path(folder).rglob("*.*")
    }
    script = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    (wheel,) = tmp_path.glob("dist/*.whl")
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected

import shutil
import subprocess
import sys
from pathlib import Path

from helpers import SHORT_MAZE, cli, fit, results, stored
from lit_hrl.config.registry import Registry
from lit_hrl.testing import check_selector

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_example_package_installs_passes_the_checks_and_trains_by_name(data, monkeypatch):
    source = shutil.copytree(EXAMPLES / "my_plugins", "source")
    options = ["--quiet", "--no-index", "--no-build-isolation", "--target=site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, f"./{source}"], check=True)
    monkeypatch.syspath_prepend(Path("site").absolute())
    check_selector(Registry([]).find("PatientSelector"), patience=3)
    words = ["--model.selector=PatientSelector", "--data.source", data, "--trainer.max_steps=2"]
    checkpoint = fit("run", "-c", "quickstart", *SHORT_MAZE, *words)
    assert stored(checkpoint)["lit_hrl"]["config"]["model"]["selector"]["class_path"] == "PatientSelector"
    cli("test", "--ckpt_path", checkpoint)
    assert results("run/test-1")["final_distance"] == results("run")["final_distance"]

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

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


@pytest.mark.parametrize(("distance", "steps", "noise"), [(50, 5, 0.1), (120, 30, 0.06), (250, 16, 0.2)])
def test_the_error_analysis_formulas_agree_with_simulation(distance, steps, noise):
    names, rng = runpy.run_path(str(EXAMPLES / "error_analysis.py")), np.random.default_rng(0)
    flat, high, low = (names["flat_error"](span, noise) for span in (distance, distance / steps, steps))
    assert names["simulated_error"](distance, None, noise, rng) == pytest.approx(flat, abs=0.005)
    exact = names["error_bound"](distance, steps, noise) - 2 * high * low  # two wrongs make a right
    assert names["simulated_error"](distance, steps, noise, rng) == pytest.approx(exact, abs=0.005)


def test_the_error_analysis_runs_and_an_exact_value_misleads_no_policy(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["error_analysis.py", "figure.png"])
    names = runpy.run_path(str(EXAMPLES / "error_analysis.py"), run_name="__main__")
    assert Path("figure.png").stat().st_size > 5000
    policies = names["grid_policies"](1e-3, np.random.default_rng(0))
    assert len(policies) == 5 and not any(names["wrong"](moves).any() for moves in policies.values())

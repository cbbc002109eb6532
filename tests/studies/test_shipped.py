"""Every run of every study that ships."""

from pathlib import Path

import pytest

from helpers import settings
from lit_hrl.config.compose import compose
from lit_hrl.config.presets import ROOT
from lit_hrl.studies.plan import load_study

STUDIES = [*(ROOT / "studies").glob("*.yaml"), *(Path(__file__).parents[2] / "benchmarks/studies").glob("*.yaml")]


@pytest.mark.parametrize("path", sorted(STUDIES), ids=lambda path: path.stem)
def test_every_run_loads(path, capsys):
    runs = load_study(str(path), []).runs
    for run in {tuple(run.words[:-1]): run for run in runs}.values():  # the last word is the seed
        loaded = compose([word.removeprefix("--config=") for word in run.words if word.startswith("--config=")])
        assert loaded["task"]["name"] and loaded["model"]["name"]
        assert loaded["size"]["name"] == "laptop" or not path.stem.endswith("-laptop")
    for run in {run.words[0]: run for run in runs}.values():  # fit's own parser is slow, so once for each method
        assert settings(capsys, *run.words)["seed_everything"] == int(run.folder.rpartition("-")[2])


def test_laptop_studies_can_share_one_output_folder():
    runs = [run for path in STUDIES if path.stem.endswith("-laptop") for run in load_study(str(path), []).runs]
    assert len({run.folder for run in runs}) == len({(run.folder, *sorted(run.words)) for run in runs}) < len(runs)

import signal
import time
from pathlib import Path

import psutil
import pytest
import yaml

from helpers import TINY, cli, launch, results, stored
from lit_hrl import UsageError
from lit_hrl.studies.plan import load_study

OPTIONS = dict(word[2:].split("=") for word in TINY)

BRAKE = """
import os, time
from lit_hrl.training.offline import Offline

advance = Offline.advance
Offline.advance = lambda self: (time.sleep(0.05 * os.path.exists("brake")), advance(self))
"""


def write_study(**study):
    Path("study.yaml").write_text(yaml.safe_dump(study))
    return "study.yaml"


def test_a_study_is_the_product_of_its_lists():
    blocks = [{"methods": "esd"}, {"methods": ["hiql"], "grid": {"model": {"selector.distance": [5, 10]}}}]
    runs = load_study(write_study(tasks=["a", "b"], seeds=2, options={"size.rate": 0.1}, runs=blocks), ["laptop"]).runs
    assert len(runs) == 12 and runs[-1].folder == "hiql/b/selector.distance=10/seed-1"
    assert runs[-1].words == [
        *("--config=hiql", "--config=b", "--config=laptop"),
        *("--size.rate=0.1", "--model.selector.distance=10", "--seed_everything=1"),
    ]


@pytest.mark.parametrize(
    ("study", "cause"),
    [
        ({"method": "esd"}, "Did you mean methods"),
        ({"methods": ["esd", "esd"]}, "would share"),
        ({"methods": "esd", "seeds": 10**12}, "10,000 runs"),
        ({"methods": "esd", "options": ["fast"]}, "map option names"),
    ],
)
def test_a_bad_study_is_refused(study, cause):
    with pytest.raises(UsageError, match=cause):
        cli("sweep", write_study(**study))


def test_a_change_in_a_file_that_a_begun_run_builds_on_is_refused():
    Path("mine.yaml").write_text("presets: [base.yaml]")
    Path("base.yaml").write_text("presets: [hiql]\nmodel: {selector: {distance: 10}}")
    (checkpoint := Path("runs/study/mine/seed-0/checkpoints/last.ckpt")).parent.mkdir(parents=True)
    checkpoint.touch()
    checkpoint.parents[1].joinpath("results.json").touch()
    cli("sweep", write_study(methods="mine.yaml"))
    Path("base.yaml").write_text("presets: [hiql]\nmodel: {selector: {distance: 50}}")
    with pytest.raises(UsageError, match="other settings"):
        cli("sweep", "study.yaml")


def test_a_sweep_survives_a_failure_a_preemption_and_being_stopped(data, capsys):
    options = OPTIONS | {"data.source": str(data), "trainer.max_steps": 600, "size.batch": 2}
    Path("brake.py").write_text(BRAKE)
    Path("brake").touch()  # while it exists, the run is too slow to finish before it is stopped
    sweep = launch("sweep", write_study(methods=["no-such-method", "gcbc"], options=options, plugin=["brake.py"]))
    checkpoint, log = Path("runs/study/gcbc/seed-0/checkpoints/last.ckpt"), Path("runs/study/gcbc/seed-0/log.txt")

    def wait_for(condition):
        while not condition():
            assert sweep.poll() is None, sweep.stderr.read()
            time.sleep(0.02)

    wait_for(checkpoint.exists)
    (job,) = (p for p in psutil.Process(sweep.pid).children(recursive=True) if "submitit.core._submit" in p.cmdline())
    for process in (*job.children(), job):
        process.send_signal(signal.SIGUSR2)  # Slurm's warning
    wait_for(lambda: log.read_text().count("Run folder") == 2)
    assert "Stopped at step" in log.read_text()
    sweep.terminate()
    assert sweep.wait() == 143 and stored(checkpoint)["lit_hrl"]["step"] < 600
    Path("brake").unlink()

    for finished in (0, 1):
        with pytest.raises(UsageError, match="1 of 2 runs failed"):
            cli("sweep", "study.yaml", "--jobs=2")
        assert f"{finished} of 2 runs are finished" in (errors := capsys.readouterr().err)
        assert "no preset or file no-such-method" in errors
    assert results(checkpoint.parents[1])["step"] == 600 and log.read_text().count("Run folder") == 3
    cli("report", "runs/study")
    assert "no-such-method" in capsys.readouterr().err
    with pytest.raises(UsageError, match="other settings"):
        cli("sweep", write_study(methods="gcbc", options=options | {"size.batch": 4}))


def test_a_blocks_presets_and_plugins_add_to_the_studys():
    block = {"methods": "esd", "presets": "planner", "plugin": "b.py"}
    (run,) = load_study(write_study(presets=["laptop"], plugin="a.py", runs=[block]), []).runs
    assert run.words[:3] == ["--config=esd", "--config=laptop", "--config=planner"]
    assert run.plugins == ["--plugin=a.py", "--plugin=b.py"]

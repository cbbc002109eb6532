"""Success against wall-clock time: `best` beside OGBench's JAX HIQL, on the same collected data and the same cores.

Time counts from the command's start, with empty compile caches, and leaves out scoring.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from peer import Peer
from waits import COMMAND, training

RESULTS = Path(__file__).parent / "results" / "race.json"
PICTURE = Path(__file__).parents[1] / "docs" / "pictures" / "race.png"
TURNS, TURN_SECONDS = 3, 60


def ours(task):
    with tempfile.TemporaryDirectory() as folder:
        words = ["-c", "best", "-c", task, "--data.source=collect", "--evaluation.every_steps=1000"]
        words += ["--evaluation.episodes=10", "--seed_everything=0", f"--trainer.default_root_dir={folder}/run"]
        with training(*words, env=os.environ | {"TORCHINDUCTOR_CACHE_DIR": f"{folder}/cache"}) as (fit, ready):
            fit.communicate()
        curve = json.loads(Path(folder, "run/results.json").read_text())["curve"]
    return [(ready, 0), *((ready + point["train_seconds"], point["success"]) for point in curve)]


def theirs(peer, data):
    start = time.perf_counter()
    with peer.timer("learn", data, "--width=256", "--batch=256", f"--seconds={TURN_SECONDS}") as turn:
        ready = time.perf_counter() - start
        return [(ready, 0), *((ready + (1 + done) * TURN_SECONDS, turn()) for done in range(TURNS))]


def draw(results):
    figure = Figure(figsize=(4.5 * len(results), 3), layout="constrained")
    for axes, (task, race) in zip(figure.subplots(1, len(results), squeeze=False)[0], results.items(), strict=True):
        for name, curve in race["curves"].items():
            seconds, success = np.transpose(curve)
            axes.plot(seconds / 60, 100 * success, ".-", label=name)
        axes.set(xlabel=f"minutes on {race['cores']} CPU core(s)", ylabel="success (%)", xlim=0, ylim=(-3, 103))
        axes.set_title(f"{task}, collected data", fontsize=10)
    axes.legend(frameon=False, loc="center right")
    figure.savefig(PICTURE, dpi=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task")
    parser.add_argument("reference", type=Path, nargs=2, help="OGBench's checkout, and a Python with JAX")
    options = parser.parse_args()
    data = subprocess.check_output([*COMMAND, "collect", "-c", options.task], text=True).strip()
    curves = {"lit-hrl best": ours(options.task), "JAX HIQL, 3 x 256": theirs(Peer(*options.reference), data)}
    results = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    results[options.task] = {"cores": len(os.sched_getaffinity(0)), "curves": curves}
    RESULTS.write_text(json.dumps(results) + "\n")
    draw(results)


if __name__ == "__main__":
    main()

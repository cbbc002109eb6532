"""Runs the experiments of docs/results.md that have no result file yet, and prints their table."""

import argparse
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import mean

RESULTS = Path(__file__).parent / "results" / "scores"
UNTRAINED = "--trainer.max_steps 1"  # one step of the environments, and no update
SHORT = "--trainer.max_steps 200000"

EXPERIMENTS = {
    "quickstart-bf16": ("-c quickstart --trainer.precision bf16-mixed", 3),
    "quickstart-fp32": ("-c quickstart --trainer.precision 32-true", 3),
    **{
        f"planner-{maze}": (f"-c quickstart -c pointmaze-{maze} -c planner", 1)
        for maze in ("large-stitch", "giant-stitch", "giant-navigate", "teleport-navigate")
    },
    "quickstart-pixels": ("-c quickstart-pixels", 1),
    "gcbc-pixels": ("-c gcbc -c minigrid-maze -c laptop --data.source collect --trainer.max_steps 45000", 1),
    "hidi-point-u": ("-c hidi -c point-u -c laptop", 3),
    "hidi-ant-u-stochastic": ("-c hidi -c ant-u-stochastic -c laptop", 1),
    **{
        f"{method}-point-u": (f"-c {method} -c point-u -c laptop {SHORT}", 1)
        for method in ("hiro", "hrac", "higl", "saga", "td3")
    },
    "untrained-point-u": (f"-c hiro -c point-u -c laptop {UNTRAINED}", 1),
    "hidi-reacher": ("-c hidi -c reacher -c laptop --trainer.max_steps 60000", 1),
    "untrained-reacher": (f"-c hidi -c reacher -c laptop {UNTRAINED}", 1),
}
"""Each experiment's arguments to `fit`, and its number of seeds."""


def train(name, arguments, seed, runs):
    """Start or resume a run, and keep its results."""
    folder = runs / f"{name}-{seed}"
    checkpoint = folder / "checkpoints" / "last.ckpt"
    fresh = [*arguments.split(), f"--seed_everything={seed}", f"--trainer.default_root_dir={folder}"]
    if not (folder / "results.json").exists():
        words = [f"--ckpt_path={checkpoint}"] if checkpoint.exists() else fresh
        subprocess.run([sys.executable, "-m", "lit_hrl", "fit", *words], check=True)
    RESULTS.mkdir(parents=True, exist_ok=True)
    shutil.copy(folder / "results.json", RESULTS / f"{name}-{seed}.json")


def cells(runs):
    def success(run):
        parts = {"without the planner": run["without_planner"]} if "without_planner" in run else {}
        parts |= run["per_task"] if "train" in run["per_task"] else {}
        detail = ", ".join(f"{name} {100 * value:.3g}" for name, value in parts.items())
        return f"{100 * run['success']:.3g}" + f" ({detail})" * bool(detail)

    return (
        ", ".join(map(success, runs)),
        f"{mean(100 * run['success'] for run in runs):.1f}",
        f"{mean(run['final_distance'] for run in runs):.2f}",
        f"{max(run['train_seconds'] for run in runs) / 60:.1f} min",
        "; ".join(sorted({f"{run['device'].partition(', ')[2] or run['device']}, {run['precision']}" for run in runs})),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="run only the NAME-SEED that match this regular expression")
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="where the runs' folders go")
    options = parser.parse_args()
    for name, (arguments, seeds) in EXPERIMENTS.items():
        for seed in range(seeds):
            if re.search(options.only, f"{name}-{seed}") and not (RESULTS / f"{name}-{seed}.json").exists():
                train(name, arguments, seed, options.runs)

    print(
        "| `lit-hrl fit ...` | Success by seed | Mean | Final distance | Longest training | On |\n" + "|---" * 6 + "|"
    )
    for name, (arguments, _) in EXPERIMENTS.items():
        if runs := [json.loads(path.read_text()) for path in sorted(RESULTS.glob(f"{name}-[0-9].json"))]:
            print(f"| `{arguments}` | {' | '.join(cells(runs))} |")


if __name__ == "__main__":
    main()

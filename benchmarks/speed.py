"""Measures lit-hrl's speed beside its rivals, and prints the tables of docs/performance.md.

Each row is saved as it finishes. A row that the results file already has is not measured again.
"""

import argparse
import json
import os
import platform
import re
import tempfile
from contextlib import nullcontext
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from loading import FORMATS, loading

import waits
from lit_hrl.cli.main import keep_freed_memory
from lit_hrl.config.compose import compose
from lit_hrl.config.presets import ROOT
from lit_hrl.data.source import Data
from lit_hrl.tasks.task import Task
from lit_hrl.training.precision import choose_precision
from peer import Peer
from stopwatch import bare_loop, products_alone, step_seconds

SHAPES = {"point": (2, 2), "ant": (29, 8), "humanoid": (69, 21)}
ONLINE_TASKS = {"point": "point-u", "ant": "ant-u-stochastic"}
EAGER = ["--model.compile=false", "--trainer.precision=32-true"]
SCRATCH = tempfile.TemporaryDirectory()


@cache
def dataset(shape, rows=1_000_000):
    """Random numbers, since an update takes the same time whatever they are."""
    path, rng = Path(SCRATCH.name, f"{shape}-{rows}.npz"), np.random.default_rng(0)
    observations, actions = (rng.random((rows, columns), np.float32) for columns in SHAPES[shape])
    np.savez(path, observations=observations, actions=actions, terminals=np.arange(rows) % 1000 == 999)
    return path


def words_for(method, size, shape, rows=1_000_000):
    if is_online(method):
        return ["-c", method, "-c", size, "-c", ONLINE_TASKS[shape], "--size.warmup=160"]
    # With all of a method's losses in one update, as the reference has them.
    return ["-c", method, "-c", size, f"--data.source={dataset(shape, rows)}", "--model.value_stage=0"]


def is_online(method):
    return compose([method])["model"]["regime"] == "online"


def maze_data():
    return Data("collect").locate(Task(dataset="pointmaze-medium-navigate-v0"))


def hiql(peer, width, batch):
    rivals = {"bare loop": bare_loop, "products alone": products_alone}
    with peer.timer("update", maze_data(), f"--width={width}", f"--batch={batch}") if peer else nullcontext() as turn:
        rivals |= {"reference": lambda _: turn} if peer else {}
        return step_seconds("-c", "hiql", *waits.MAZE, f"--size.width={width}", f"--size.batch={batch}", **rivals)


def hidi():
    words = words_for("hidi", "paper", "ant")
    alone = [*words, "--size.envs=1", "--model.compile=false"]
    eager = {f"eager {kind}": step_seconds(*alone, f"--trainer.precision={kind}")["fit"] for kind in ("32", "bf16")}
    return step_seconds(*words, **{"products alone": products_alone}) | eager


def method(*key):
    words = words_for(*key)
    return step_seconds(*words, **{"products alone": products_alone}) | {"eager": step_seconds(*words, *EAGER)["fit"]}


def images():
    words = ["-c", "quickstart-pixels"]
    return step_seconds(*words) | {"eager fp32": step_seconds(*words, *EAGER)["fit"]}


def more_rows():
    """Each size is set beside its own matrix products, which take the same time at both."""
    times = [step_seconds(*words_for("hiql", "laptop", "ant", rows), floor=products_alone) for rows in (10**7, 10**6)]
    return {"10M rows": times[0]["fit"], "1M rows": times[1]["fit"] * times[0]["floor"] / times[1]["floor"]}


def more_memory():
    def peak(rows):
        short = [
            "--trainer.max_steps=100",
            "--model.compile=false",
            f"--trainer.default_root_dir={SCRATCH.name}/{rows}",
        ]
        return waits.peak_bytes(*waits.COMMAND, "fit", *words_for("hiql", "laptop", "ant", rows), *short)

    return {"growth": peak(10**7) - peak(10**6), "added arrays": 9 * 10**6 * (4 * sum(SHAPES["ant"]) + 1)}


def rows_to_measure(peer):
    rows = {
        "HIQL update, 3 x 512, batch 1024": partial(hiql, peer, 512, 1024),
        "HIQL update, 3 x 256, batch 256": partial(hiql, peer, 256, 256),
        "HIQL update, 3 x 128, batch 256": partial(hiql, peer, 128, 256),
        "ESD update on images, laptop": images,
        "HIDI on the ant, one step": hidi,
        "Evaluating 250 episodes": lambda: waits.evaluation(peer, maze_data()),
        "Collecting 1M rows": partial(waits.collection, peer),
        "policy.act, laptop ESD": partial(waits.acting, False),
        "policy.act, laptop ESD, compiled": partial(waits.acting, True),
        "policy.act with the planner, quickstart": partial(waits.planning, "quickstart"),
        "policy.act with the planner, best": partial(waits.planning, "best"),
        "Command to first update": waits.first_update,
        "--help and list, the slower": waits.quick_commands,
        "Update with 10M rows": more_rows,
        "Memory from 1M to 10M rows": more_memory,
    }
    rows |= {f"load/{name}": partial(loading, name) for name in FORMATS}
    for name in sorted(path.stem for path in (ROOT / "methods").glob("*.yaml")):
        for size in ("laptop", "paper"):
            for shape in ONLINE_TASKS if is_online(name) else SHAPES:
                rows[f"step/{name}/{size}/{shape}"] = partial(method, name, size, shape)
    return rows


def hardware():
    if torch.cuda.is_available():
        device = torch.cuda.get_device_name()
    else:
        info = Path("/proc/cpuinfo")
        name = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
        device = f"{name[1] if name else platform.machine()}, {torch.get_num_threads()} of {os.cpu_count()} cores"
    return f"{device}; torch {torch.__version__.partition('+')[0]}; {choose_precision(None, 'auto')}"


def shown(value):
    return f"{value / 1e9:.2f} GB" if value > 1e6 else f"{value:.1f} s" if value >= 1 else f"{1000 * value:.3g} ms"


def work_cells(figures):
    (_, ours), *rivals = figures.items()
    return shown(ours), "; ".join(f"{rival} {shown(value)} ({value / ours:.2f}x)" for rival, value in rivals)


def load_cells(figures):
    ours, checked, bare, large, growth = figures.values()
    return shown(ours), *(f"{ratio:.1f}x" for ratio in (ours / bare, checked / bare, large / ours, growth))


def step_cells(figures):
    ours = figures["fit"]
    return shown(ours), f"{ours / figures['products alone']:.1f}x", f"{figures['eager'] / ours:.1f}x"


TABLES = {
    "": (work_cells, "Work | lit-hrl | Beside it (its figure over ours)"),
    "load": (load_cells, "Format | 1M rows | Over the bare read | With checks | 10M rows over 1M | Memory over arrays"),
    "step": (step_cells, "Method | Size | Shape | A step | Over its products alone | Faster than eager fp32"),
}
"""By the part of a row's name before its first slash."""


def print_tables(results):
    print(results["hardware"])
    for kind, (cells, header) in TABLES.items():
        lines = []
        for name, figures in results["rows"].items():
            parts = name.split("/") if "/" in name else ["", name]
            if parts[0] == kind:
                lines.append(f"| {' | '.join([*parts[1:], *cells(figures)])} |")
        if lines:
            print(f"\n| {header} |", "|---" * (header.count("|") + 1) + "|", *lines, sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=Path("speed.json"), help="the file that keeps the rows")
    parser.add_argument("--only", default="", help="measure only the rows that match this regular expression")
    parser.add_argument("--reference", type=Path, nargs=2, metavar=("CHECKOUT", "PYTHON"), help="OGBench, with JAX")
    options = parser.parse_args()
    keep_freed_memory()
    peer = Peer(*options.reference) if options.reference else None

    results = json.loads(options.results.read_text()) if options.results.exists() else {"rows": {}}
    wanted = rows_to_measure(peer)
    for name, measure in wanted.items():
        if name not in results["rows"] and re.search(options.only, name):
            if results.setdefault("hardware", hardware()) != hardware():
                parser.error(f"{options.results} was measured on {results['hardware']}. Choose a new --results.")
            rows = results["rows"] | {name: measure()}
            results["rows"] = {name: rows[name] for name in wanted if name in rows}
            options.results.write_text(json.dumps(results, indent=2) + "\n")
    print_tables({"hardware": hardware()} | results)


if __name__ == "__main__":
    main()

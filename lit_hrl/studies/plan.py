"""From a study's file to its runs."""

import hashlib
import itertools
import json
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from lit_hrl.config import presets
from lit_hrl.config.tree import Tree, flattened, listed, normalize
from lit_hrl.errors import UsageError, did_you_mean

KEYS = ("methods", "tasks", "seeds", "presets", "options", "grid", "plugin")
MANIFEST = "sweep.json"
MOST_RUNS = 10_000


@dataclass(frozen=True)
class Run:
    folder: str
    """Within the sweep's."""
    variant: str
    """Its values of the grid's options, in words."""
    words: list[str]
    """Its arguments to `fit`."""
    plugins: list[str]
    files: dict[str, str]
    """A hash of the settings in each of the user's own files that it names, and in those they build on."""


@dataclass(frozen=True)
class Study:
    name: str
    home: Path
    """Where its relative paths start."""
    runs: list[Run]
    slurm: Tree


def read_manifest(path: Path) -> dict[str, Tree] | None:
    """A sweep's runs by their folders, or None for another program's file of the same name."""
    try:
        runs = json.loads(path.read_bytes())
    except ValueError:
        raise UsageError(f"{path} is damaged. Move it away, and run its sweep again to write it anew.") from None
    ours = isinstance(runs, dict) and all(isinstance(run, dict) and "variant" in run for run in runs.values())
    return runs if ours else None


def load_study(name: str, more_presets: list[str]) -> Study:
    """A shipped study, or a user's file."""
    shipped = {path.stem: path for path in (presets.ROOT / "studies").glob("*.yaml")}
    path = shipped.get(name, Path(name).expanduser())
    if not path.is_file():
        raise UsageError(
            f"There is no study or file {name}.{did_you_mean(name, shipped)} `lit-hrl list` shows the studies."
        )
    shared = presets.read(path)
    blocks, slurm = shared.pop("runs", None) or [{}], shared.pop("slurm", None) or {}
    if not (isinstance(blocks, list) and all(isinstance(block, dict) for block in [*blocks, slurm])):
        raise UsageError(f"In {path}, `runs` must be a list of sections like the file's own, and `slurm` a section.")
    home = Path.cwd() if name in shipped else path.absolute().parent
    runs = [run for block in blocks for run in _expand(shared, block, more_presets, path, home)]
    for folder, _ in [item for item in Counter(run.folder for run in runs).items() if item[1] > 1][:1]:
        raise UsageError(f"{path} has two runs that would share {folder}. Put what differs under `grid`, or drop one.")
    return Study(path.stem, home, runs, slurm)


def _expand(shared: Tree, block: Tree, more_presets: list[str], path: Path, home: Path) -> list[Run]:
    spec = shared | block | {key: listed(shared.get(key)) + listed(block.get(key)) for key in ("presets", "plugin")}
    for key in spec.keys() - set(KEYS):
        known = [*KEYS, "runs", "slurm"]
        raise UsageError(f"{path} has the key {key}.{did_you_mean(str(key), known)} A study has {', '.join(known)}.")
    sections = {key: [side.get(key) or {} for side in (shared, block)] for key in ("options", "grid")}
    if not all(isinstance(side, dict) for sides in sections.values() for side in sides):
        raise UsageError(f"In {path}, `options` and `grid` map option names to values, as in `data.source: collect`.")
    options, grid = (flattened(normalize(first)) | flattened(normalize(last)) for first, last in sections.values())
    seeds = spec.get("seeds", 1)
    seeds = range(seeds) if type(seeds) is int else seeds
    if not (spec.get("methods") and isinstance(seeds, list | range) and seeds):
        raise UsageError(f"{path} needs `methods`, a list of presets, and as `seeds` a list or a count.")
    axes = [listed(spec["methods"]), listed(spec.get("tasks")) or [None], seeds, *map(listed, grid.values())]
    combinations = list(itertools.islice(itertools.product(*(axis[: MOST_RUNS + 1] for axis in axes)), MOST_RUNS + 1))
    if not 0 < len(combinations) <= MOST_RUNS:
        raise UsageError(f"{path} must come to between 1 and {MOST_RUNS:,} runs. Check its lists and its seeds.")

    runs, plugins = [], [f"--plugin={plugin}" for plugin in spec["plugin"]]
    hashed = cache(_hashed)
    for method, task, seed, *values in combinations:
        chosen = dict(zip(grid, map(_text, values), strict=True))
        names = [method, *listed(task), *spec["presets"], *more_presets]
        flags = {key: _text(value) for key, value in options.items()} | chosen | {"seed_everything": seed}
        words = [*(f"--config={name}" for name in names), *(f"--{key}={value}" for key, value in flags.items())]
        variant = ", ".join(f"{key.removeprefix('model.')}={value}" for key, value in chosen.items())
        parts = [Path(str(name)).name.removesuffix(".yaml") for name in (method, *listed(task))] + [variant]
        folder = "/".join(re.sub(r"[^\w.=+-]+", "_", part).strip(".") for part in (*parts, f"seed-{seed}") if part)
        files = {name: digest for name in map(str, names) if (digest := hashed(home / name))}
        runs.append(Run(folder, variant, words, plugins, files))
    return runs


def _hashed(path: Path) -> str:
    if not path.is_file():
        return ""
    settings = presets.read(path)
    names = [str(name) for name in listed(settings.get("presets"))]
    presets.load_file(path, set())  # refuses a file that includes itself
    bases = [_hashed(path.parent / name) for name in names if name not in presets.catalogue()]
    return hashlib.sha256(yaml.safe_dump([settings, bases]).encode()).hexdigest()[:16]


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)

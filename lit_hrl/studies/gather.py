"""Finds finished runs, and groups those that are seeds of one experiment."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lit_hrl.config import presets
from lit_hrl.config.changes import ADDED
from lit_hrl.config.tree import flattened, get
from lit_hrl.errors import UsageError, did_you_mean
from lit_hrl.runs.folder import CONFIG, RESULTS, RESULTS_FORMAT
from lit_hrl.studies.plan import MANIFEST, read_manifest

NEEDED = {"method", "task", "seed", "success", "step", "train_seconds", "data", "protocol", "settings"}
COMPARED = ("protocol", "data", "precision", "code")
FREE = ("protocol.seed", "model.compile", "model.reuse", "data.reused.seed", "data.source")
"""What may differ between seeds of one experiment. The data's fingerprint stands for its source."""


@dataclass
class Experiment:
    method: str
    task: str
    variant: str
    runs: list[dict[str, Any]]
    """Their results, by seed."""


def gather(paths: list[Path], by: list[str]) -> tuple[list[Experiment], list[str]]:
    """The experiments under these files and folders, and the runs there that have no final result."""
    found: dict[Path, str] = {}
    missing: list[str] = []
    for path in paths:
        if not path.exists():
            raise UsageError(f"There is no {path}. Give report a run's folder, a folder of runs, or a results.json.")
        for file, variant in _candidates(path).items():
            found[file.resolve()] = variant

    groups: dict[tuple[str, str, str], dict[Path, dict[str, Any]]] = defaultdict(dict)
    for file, variant in found.items():
        run = _read(file) if file.exists() else None
        if run is None or not _is_final(run, file):
            missing.append(str(file.parent if file.name == RESULTS else file))
            continue
        variant = ", ".join(
            filter(None, [variant, *(f"{key.removeprefix('model.')}={_fact(_facts(run), key)}" for key in by)])
        )
        groups[run["method"], run["task"] or "none", variant][file] = run
    known = {key for runs in groups.values() for run in runs.values() for key in _facts(run)}
    for key in (key for key in by if known and key not in known):
        raise UsageError(f"No run has a setting {key}.{did_you_mean(key, known)} Use the name of its flag.")
    for runs in groups.values():
        _refuse_mixing(runs)
    experiments = [Experiment(*key, sorted(runs.values(), key=lambda run: run["seed"])) for key, runs in groups.items()]
    return sorted(experiments, key=lambda experiment: experiment.task), missing


def _candidates(path: Path) -> dict[Path, str]:
    """Where results are or should be, each with its variant in a sweep. What `test` wrote counts only when named."""
    if path.is_file():
        return {} if path.name == MANIFEST else {path: ""}  # a shell's `runs/STUDY/*` names it too
    above = [folder / MANIFEST for folder in path.resolve().parents if (folder / MANIFEST).is_file()]
    files = {
        path / file.relative_to(path.resolve()): run["variant"]
        for manifest in [*above, *sorted(path.rglob(MANIFEST))]
        for name, run in (read_manifest(manifest) or {}).items()
        if (file := manifest.parent.resolve() / name / RESULTS).is_relative_to(path.resolve())
    }
    others = [config.with_name(RESULTS) for config in path.rglob(CONFIG)]
    others += [file for file in path.rglob(RESULTS) if file.parent == path or not file.parent.match("test-*")]
    others += [file for file in path.glob("*.json") if file.name != MANIFEST and not (files or others)]
    return files | {file: "" for file in sorted(others) if file not in files}


def _read(file: Path) -> dict[str, Any]:
    try:
        run = json.loads(file.read_text(encoding="utf-8"))
    except ValueError:
        run = None
    if not (isinstance(run, dict) and run.keys() >= NEEDED and run.get("format") == RESULTS_FORMAT):
        raise UsageError(f"{file} is not a results.json of format {RESULTS_FORMAT}. Move it away, or upgrade lit-hrl.")
    return run


def _is_final(run: dict[str, Any], file: Path) -> bool:
    """Not the score of an earlier checkpoint, nor of a run that has since been given a larger budget."""
    config = file.with_name(CONFIG)
    budget = (
        presets.read(config).get("trainer") if file.name == RESULTS and config.exists() else run.get("budget")
    ) or {}
    return bool(budget.get("max_time")) or run["step"] >= (budget.get("max_steps") or 0)


def _facts(run: dict[str, Any]) -> dict[str, Any]:
    facts = flattened(run["settings"]) | flattened({key: run[key] for key in COMPARED if run.get(key)})
    timed = get(run, "budget", "max_time")
    return facts | {
        "trainer.max_time": timed,
        "trainer.max_steps": get(run, "budget", "max_steps") if timed else run["step"],
    }


def _fact(facts: dict[str, Any], key: str) -> Any:
    return facts.get(key, ADDED.get(key))


def _refuse_mixing(runs: dict[Path, dict[str, Any]]) -> None:
    first_file, first = next(iter(runs.items()))
    seeds: dict[int, Path] = {}
    for file, run in runs.items():
        ours, theirs = _facts(first), _facts(run)
        for key in ours | theirs:
            if key in FREE or _fact(ours, key) == _fact(theirs, key):
                continue
            raise UsageError(
                f"These runs cannot be averaged, since {key} differs:\n  {first_file}: {ours.get(key)}\n  {file}: "
                f"{theirs.get(key)}\nAdd --by {key} to give each a row, or leave one out."
            )
        if seeds.setdefault(run["seed"], file) != file:
            raise UsageError(
                f"{seeds[run['seed']]} and {file} are the same run, with seed {run['seed']}. Leave one out."
            )

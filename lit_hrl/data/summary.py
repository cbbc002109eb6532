"""What `lit-hrl inspect` tells about episodes."""

from typing import Any

import numpy as np

from lit_hrl.data.episodes import Episodes
from lit_hrl.data.faults import first_non_finite

SHOWN_JUMPS = 10


def summarize(episodes: Episodes, jumps: np.ndarray) -> dict[str, Any]:
    lengths = np.diff(episodes.ends, prepend=-1) - 1
    states = [] if episodes.images else _columns(episodes.names("observations"), episodes.observations)
    actions = _columns(episodes.names("actions"), episodes.actions.reshape(len(episodes.actions), -1)[~episodes.last])
    return {
        "episodes": len(episodes),
        "transitions": episodes.transitions,
        "lengths": {"min": int(lengths.min()), "median": float(np.median(lengths)), "max": int(lengths.max())},
        "observation_shape": list(episodes.observations.shape[1:]),
        "action_shape": list(episodes.actions.shape[1:]),
        "discrete": episodes.discrete,
        "action_labels": episodes.action_labels().tolist() if episodes.discrete else None,
        "state_columns": states,
        "action_columns": actions,
        "constant_columns": [column["name"] for column in states + actions if column["min"] == column["max"]],
        "non_finite": sum(column["non_finite"] for column in states + actions),
        "first_non_finite": first_non_finite(episodes),
        "jumps": len(jumps),
        "jump_rows": [episodes.file_row(row) for row in jumps[:SHOWN_JUMPS]],
        "fingerprint": episodes.fingerprint(),
    }


def _columns(names: tuple[str, ...], rows: np.ndarray) -> list[dict[str, Any]]:
    def describe(name: str, values: np.ndarray) -> dict[str, Any]:
        finite = values[np.isfinite(values)].astype(float)
        figures = {key: float(getattr(finite, key)()) if len(finite) else None for key in ("min", "max", "mean", "std")}
        return {"name": name, **figures, "non_finite": len(values) - len(finite)}

    return [describe(name, values) for name, values in zip(names, rows.T, strict=True)]


def as_text(summary: dict[str, Any]) -> str:
    lengths, labels = summary["lengths"], summary["action_labels"]
    lines = [
        f"{summary['episodes']:,} episodes, {summary['transitions']:,} transitions "
        f"({lengths['min']} to {lengths['max']} an episode, median {lengths['median']:g})",
        f"Observations: {summary['observation_shape']}",
        f"Actions: {summary['action_shape'] if labels is None else f'discrete, {labels}'}\n",
        f"{'Column':<24}" + "".join(f"{title:>12}" for title in ("lowest", "highest", "mean", "deviation")),
    ]
    for column in summary["state_columns"] + summary["action_columns"]:
        figures = (np.nan if column[key] is None else column[key] for key in ("min", "max", "mean", "std"))
        lines.append(f"{repr(column['name'])[1:-1]:<24}" + "".join(f"{figure:>12.5g}" for figure in figures))
    non_finite = f"{summary['non_finite']}. `fit` refuses them. First: {summary['first_non_finite']}"
    jumps = f"{summary['jumps']}, after rows {summary['jump_rows']}. `fit` needs --data.jumps split or keep"
    return "\n".join(
        [
            *lines,
            f"\nConstant columns: {', '.join(summary['constant_columns']) or 'none'}",
            f"Values that are not finite: {non_finite if summary['non_finite'] else 'none'}",
            f"Jumps that look like unflagged resets: {jumps if summary['jumps'] else 'none'}",
        ]
    )

"""Learning curves."""

from itertools import groupby

import numpy as np
from matplotlib.figure import Figure

from lit_hrl.studies.gather import Experiment


def curves_picture(experiments: list[Experiment]) -> Figure:
    """For each task, mean success against steps and against training time. The band spans the seeds."""
    tasks = [(task, list(group)) for task, group in groupby(experiments, lambda experiment: experiment.task)]
    figure = Figure(figsize=(10, 3.4 * len(tasks)), layout="constrained")
    for pair, (task, group) in zip(figure.subplots(len(tasks), 2, squeeze=False), tasks, strict=True):
        for axes, key, unit, label in zip(pair, ("step", "train_seconds"), (1, 60), ("steps", "minutes"), strict=True):
            lines = []
            for experiment in group:
                curves = [
                    np.array([(p[key] / unit, 100 * p["success"]) for p in run.get("curve") or [run]]).T
                    for run in experiment.runs
                ]
                x = np.unique(np.concatenate([curve[0] for curve in curves]))
                y = np.array([np.interp(x, *curve) for curve in curves])
                lines += axes.plot(x, y.mean(0), marker=".")
                axes.fill_between(x, y.min(0), y.max(0), color=lines[-1].get_color(), alpha=0.15, linewidth=0)
            axes.set(xlabel=f"training {label}", ylabel="success (%)", xlim=(0, None), ylim=(-2, 102))
            axes.set_title(task, parse_math=False)
        for text in axes.legend(lines, [f" {e.method} {e.variant}" for e in group], fontsize=8).get_texts():
            text.set_parse_math(False)
    return figure

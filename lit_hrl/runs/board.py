"""What goes to TensorBoard besides the training losses."""

from collections.abc import Callable
from typing import Any

from lightning import Trainer
from lightning.pytorch.loggers import TensorBoardLogger

from lit_hrl.config.tree import flattened

HELD_OUT = ("action_error", "subgoal_error", "value_rank")
"""The figures on held-out episodes that sum a run up."""


def score_figures(score: dict[str, Any] | None) -> dict[str, float]:
    if score is None:
        return {}
    figures = score["per_task"] | {"mean": score["success"], "final_distance": score["final_distance"]}
    return {f"success/{name}": value for name, value in figures.items() if value is not None}


def add_pictures(trainer: Trainer, draw: Callable[[], dict[str, Any]], step: int) -> None:
    for logger in trainer.loggers:
        if isinstance(logger, TensorBoardLogger):
            for name, figure in draw().items():
                logger.experiment.add_figure(name, figure, step)


def add_settings(trainer: Trainer, results: dict[str, Any]) -> None:
    """The HParams page: a finished run's settings beside its final figures."""
    # The page opens on the five names that sort first, which capitals do.
    settings = {key.title(): results[key] for key in ("method", "task", "seed", "step", "precision")}
    settings |= flattened(results["settings"])
    final = {"success": results["success"], "train_seconds": results["train_seconds"]}
    final |= {name: results["validation"].get(name) for name in HELD_OUT}
    for logger in trainer.loggers:
        if isinstance(logger, TensorBoardLogger):
            figures = {f"final/{name}": value for name, value in final.items() if value is not None}
            logger.log_hyperparams(settings, figures, results["step"])
        else:
            logger.log_hyperparams(settings)
        logger.finalize("success")

"""Experiments as a table. Scores are in percent, and names stay text in every format."""

import csv
import io
import re
from statistics import mean

import numpy as np

from lit_hrl.config import presets
from lit_hrl.config.tree import flattened
from lit_hrl.errors import UsageError, did_you_mean
from lit_hrl.studies.gather import Experiment

COLUMNS = ("Task", "Method", "Success", "95% interval", "Seeds", "By seed", "Published", "Data", "Steps", "Minutes")
SHARES = ("success", "without_planner", "per_task.", "curve")
LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
LATEX |= {character: f"\\{character}" for character in "&%$#_{}"}


def interval(scores: list[float]) -> tuple[float, float] | None:
    """The percentile bootstrap of the mean, over seeds."""
    if len(scores) < 2:
        return None
    from scipy.stats import bootstrap  # slow to import

    low, high = bootstrap([scores], np.mean, method="percentile", rng=0).confidence_interval
    return low, high


def field_cell(experiment: Experiment, field: str) -> str:
    """A field of results.json over the seeds: the mean of a number, or each distinct text.

    A curve counts as its mean success, which tells runs apart that end alike.
    """
    values = [value for run in experiment.runs if (value := flattened(run).get(field)) is not None]
    if field == "curve":
        values = [mean(point["success"] for point in curve) for curve in values if curve]
    if values and all(type(value) in (int, float) for value in values):
        return f"{100 * mean(values):.1f}" if field.startswith(SHARES) else f"{mean(values):.4g}"
    return "; ".join(sorted(set(map(str, values))))


def rows_of(experiments: list[Experiment], fields: list[str]) -> list[list[str]]:
    published = presets.read(presets.ROOT / "bases" / "published.yaml")
    known = {field for experiment in experiments for run in experiment.runs for field in flattened(run)}
    for field in (field for field in fields if field not in known):
        raise UsageError(f"No result has a field {field}.{did_you_mean(field, known)} Use its name in results.json.")

    def row(experiment: Experiment) -> list[str]:
        runs = experiment.runs
        scores = [100 * run["success"] for run in runs if run["success"] is not None]
        bounds, source = interval(scores), runs[0]["data"]["source"]
        cells = [
            experiment.task,
            f"{experiment.method} ({experiment.variant})" if experiment.variant else experiment.method,
            f"{mean(scores):.1f}" if scores else "",
            "{:.1f} to {:.1f}".format(*bounds) if bounds else "",
            len(runs),
            ", ".join(f"{score:.3g}" for score in scores),
            published.get(experiment.task, {}).get(experiment.method, ""),
            {"collect": "collected"}.get(source, re.split(r"[/\\]", source)[-1]),
            round(mean(run["step"] for run in runs)),
            f"{mean(run['train_seconds'] for run in runs) / 60:.1f}",
            *(field_cell(experiment, field) for field in fields),
        ]
        return ["".join(c if c.isprintable() else " " for c in str(cell)) for cell in cells]

    return [[*COLUMNS, *fields], *map(row, experiments)]


def terminal(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def markdown(rows: list[list[str]]) -> str:
    lines = [[re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", cell) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in (lines[0], ["---"] * len(rows[0]), *lines[1:]))


def latex(rows: list[list[str]]) -> str:
    head, *body = (" & ".join(cell.translate(str.maketrans(LATEX)) for cell in row) + r" \\" for row in rows)
    begin = r"\begin{tabular}{" + "llrrrlrlrr".ljust(len(rows[0]), "l") + "}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}"])


def comma_separated(rows: list[list[str]]) -> str:
    """A spreadsheet would take a cell that begins with one of = + - @ for a formula, unless it is a number."""
    text = io.StringIO()
    formula = re.compile(r"^(?=\s*[=+@-])(?!-[\d.]+(e[+-]\d+)?\Z)")
    csv.writer(text, lineterminator="\n").writerows([formula.sub("'", cell) for cell in row] for row in rows)
    return text.getvalue().rstrip("\n")


FORMATS = {"terminal": terminal, "markdown": markdown, "latex": latex, "csv": comma_separated}

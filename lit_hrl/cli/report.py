"""`lit-hrl report`"""

import argparse
from pathlib import Path

from lit_hrl.errors import UsageError, notice
from lit_hrl.files import replacing
from lit_hrl.studies.gather import gather
from lit_hrl.studies.table import FORMATS, rows_of

PICTURES = (".png", ".pdf", ".svg")


def run(command: str, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(f"lit-hrl {command}", description="Print the final scores of runs, over seeds.")
    parser.add_argument("runs", type=Path, nargs="+", help="runs' folders, folders of runs, or result files")
    parser.add_argument("--format", choices=FORMATS, default="terminal")
    parser.add_argument("--by", action="append", default=[], metavar="OPTION", help="give each value its own row")
    parser.add_argument("--show", action="append", default=[], metavar="FIELD", help="add a field of results.json")
    parser.add_argument("--plot", type=Path, help=f"a file for the learning curves: {', '.join(PICTURES)}")
    options = parser.parse_args(arguments)
    if options.plot and options.plot.suffix not in PICTURES:
        raise UsageError(f"--plot writes {', '.join(PICTURES)}. End its name in one of those.")

    experiments, missing = gather(options.runs, options.by)
    for name in missing:
        notice(f"Missing, since it has not finished: {name}")
    if not experiments:
        raise UsageError(f"There is no finished run in {', '.join(map(str, options.runs))}. Train or resume one first.")
    print(FORMATS[options.format](rows_of(experiments, options.show)))
    if options.plot:
        from lit_hrl.pictures.curves import curves_picture

        if not (scored := [experiment for experiment in experiments if experiment.runs[0]["success"] is not None]):
            raise UsageError(
                "No run has a score to plot. Drop --plot, and see their validation figures in TensorBoard."
            )
        with replacing(options.plot) as file:
            curves_picture(scored).savefig(file, format=options.plot.suffix[1:], dpi=120)

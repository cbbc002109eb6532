"""`lit-hrl sweep`"""

import argparse
import shlex
from pathlib import Path

from lit_hrl.errors import UsageError, in_range
from lit_hrl.studies.plan import load_study


def run(command: str, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        f"lit-hrl {command}", description="Run a study's methods x tasks x seeds x options. Run it again to go on."
    )
    parser.add_argument("study", help="a YAML file, or a study's name from `lit-hrl list`")
    parser.add_argument("-c", "--config", action="append", default=[], help="a preset for every run, such as laptop")
    parser.add_argument("--output", type=Path, help="the sweep's folder; by default runs/STUDY")
    parser.add_argument("--jobs", type=int, default=1, help="the runs at a time on this machine (1)")
    parser.add_argument("--slurm", action="store_true", help="submit to Slurm, with the study's `slurm` section")
    parser.add_argument("--dry_run", action="store_true", help="print each run's command, and run nothing")
    options = parser.parse_args(arguments)
    study = load_study(options.study, [str(Path(c).absolute()) if Path(c).is_file() else c for c in options.config])
    if options.dry_run:
        for planned in study.runs:
            print(shlex.join(["lit-hrl", "fit", *planned.words, *planned.plugins]))
        return

    from lit_hrl.studies.sweep import sweep

    folder = options.output or Path("runs", "-".join([study.name, *(Path(name).stem for name in options.config)]))
    failed = sweep(study, folder, in_range("--jobs", options.jobs, least=1), options.slurm)
    print(f"For the table: lit-hrl report {shlex.quote(str(folder))}")
    if failed:
        raise UsageError(f"{len(failed)} of {len(study.runs)} runs failed. Fix the causes above, and run this again.")

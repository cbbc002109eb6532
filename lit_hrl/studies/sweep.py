"""Runs what a study still lacks, here or on Slurm."""

import os
import signal
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import joblib

from lit_hrl.errors import UsageError, first_line, notice
from lit_hrl.files import write_json
from lit_hrl.runs.folder import CHECKPOINT, RESULTS
from lit_hrl.studies.job import LOG, Job, submitit
from lit_hrl.studies.plan import MANIFEST, Study, read_manifest

A_YEAR_IN_MINUTES = 525_600
MOST_TIME_LIMITS = 100


def sweep(study: Study, folder: Path, jobs: int, slurm: bool) -> list[str]:
    """Return the folders of the runs that failed."""
    _record(study, folder := folder.absolute())
    runs = [run for run in study.runs if not (folder / run.folder / RESULTS).exists()]
    notice(f"{len(study.runs) - len(runs)} of {len(study.runs)} runs are finished, in {folder}")
    environment = {} if slurm else _local_environment(jobs)
    waiting = [Job(run, folder / run.folder, study.home, environment) for run in runs]
    running: list[tuple[Job, Any]] = []
    if slurm and waiting:
        running, waiting = list(zip(waiting, _submit_to_slurm(waiting, folder, study.slurm), strict=True)), []
    local, failed = submitit.LocalExecutor(folder / ".jobs"), []
    local.update_parameters(timeout_min=A_YEAR_IN_MINUTES)
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                running.append((waiting[0], local.submit(waiting.pop(0))))
            time.sleep(0.2)
            for job, handle in [pair for pair in running if pair[1].done()]:
                running.remove((job, handle))
                failed += [] if _announce(job) else [job.run.folder]
    finally:
        if running and slurm:
            notice("The jobs stay with Slurm. End them with scancel before you run this again, or each gets a twin.")
        elif running:
            _stop([handle for _, handle in running])
    return failed


def _record(study: Study, folder: Path) -> None:
    """Note the plan for `report`, and refuse to mix it with runs that were made from another."""
    path = folder / MANIFEST
    planned = {run.folder: asdict(run) for run in study.runs}
    if (before := read_manifest(path) if path.exists() else {}) is None:
        raise UsageError(f"{path} is another program's. Choose another --output.")
    traces = CHECKPOINT, RESULTS
    begun = {name: run for name, run in before.items() if any((folder / name / file).exists() for file in traces)}
    for name in sorted(begun.keys() & planned.keys()):
        then, now = (
            {*((word, "") for word in runs[name]["words"]), *runs[name]["files"].items()} for runs in (begun, planned)
        )
        if changed := sorted({what for what, _ in then ^ now}):
            raise UsageError(
                f"{folder / name} was begun with other settings ({', '.join(changed)}). "
                "Put them back, or choose a new --output."
            )
    write_json(path, begun | planned)


def _local_environment(jobs: int) -> dict[str, str | None]:
    """Runs share the cores, and see the GPUs that this process sees, which submitit would hide."""
    threads = str(max(1, joblib.cpu_count(only_physical_cores=True) // jobs)) if jobs > 1 else None
    return {
        name: os.environ.get(name, default)
        for name, default in (("OMP_NUM_THREADS", threads), ("CUDA_VISIBLE_DEVICES", None))
    }


def _submit_to_slurm(jobs: list[Job], folder: Path, options: dict[str, Any]) -> list[Any]:
    try:
        executor = submitit.SlurmExecutor(folder / ".jobs", max_num_timeout=MOST_TIME_LIMITS)
        executor.update_parameters(**{"job_name": folder.name, "time": 24 * 60} | options)
        return executor.submit_array(jobs)
    except (RuntimeError, ValueError) as error:
        raise UsageError(
            f"Slurm did not take the jobs: {first_line(error)}\nRun this where sbatch works, and check the study's "
            "`slurm` section against submitit's SlurmExecutor."
        ) from None


def _announce(job: Job) -> bool:
    if finished := (job.folder / RESULTS).exists():
        notice(f"finished  {job.run.folder}")
    else:
        log = job.folder / LOG
        lines = log.read_text(encoding="utf-8", errors="replace").strip().splitlines() if log.exists() else []
        cause = next((line for line in reversed(lines[-10:]) if line.startswith("error:")), "".join(lines[-1:]))
        notice(f"FAILED    {job.run.folder}: {cause[-300:] or 'it left no log'}\n          See {log}")
    return finished


def _stop(handles: list[Any]) -> None:
    """Have local runs save, and wait for them."""
    for handle in handles:
        if not handle.done():
            os.kill(int(handle.job_id), signal.SIGTERM)  # a local job's id is its controller's
    while not all(handle.done() for handle in handles):
        time.sleep(0.1)
    notice("Stopped. Run the same command to go on.")

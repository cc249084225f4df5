"""A worker's side of the training process."""

import os
import shutil
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from extraction.errors import InputError
from sciannot.assist import trainer
from sciannot.assist.trainer import Outcome, Plan, Status
from sciannot.jobs.models import Job
from sciannot.jobs.queue import TRIES
from sciannot.server.lifeline import spawn


def workspace(job: Job) -> Path:
    """A folder that outlives a crash, so that the job's next attempt on this machine finds its checkpoint."""
    folder = settings.HOME / "work" / f"{job.pk}-{job.created_at:%Y%m%d%H%M%S%f}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def clear_workspace(job: Job) -> None:
    shutil.rmtree(workspace(job), ignore_errors=True)


def supervise(folder: Path, plan: Plan, watch: Callable[[Status], None]) -> Outcome:
    """Have a process carry out the plan. An exception from `watch` ends it at once."""
    folder.mkdir(exist_ok=True)
    trainer.write(folder / trainer.PLAN, plan)
    if not (folder / trainer.STATUS).exists():
        trainer.write(folder / trainer.STATUS, Status())
    tries = 0
    while not (folder / trainer.OUTCOME).exists():
        status, tries = _attempt(folder, watch), tries + 1
        if status > 0:
            raise InputError("The model's process failed. The log of the model worker says why.")
        if status < 0 and tries == TRIES:
            raise InputError(f"The model's process was killed {TRIES} times. It may have run out of memory.")
    outcome = trainer.read(folder / trainer.OUTCOME, Outcome)
    if outcome.refusal:
        raise InputError(outcome.refusal)
    return outcome


def _attempt(folder: Path, watch: Callable[[Status], None]) -> int:
    threads = str(trainer.spare_cores())
    env = os.environ | {"OMP_NUM_THREADS": threads, "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    with spawn(trainer.__name__, str(folder), env=env) as process:
        try:
            while process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.5)
                watch(trainer.read(folder / trainer.STATUS, Status))
        finally:
            process.kill()
    return process.returncode

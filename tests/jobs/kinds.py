"""A kind of job for tests."""

import time
from pathlib import Path

from extraction.errors import InputError
from sciannot.jobs.registry import job_kind

COUNT = "count"
undone = []


@job_kind(COUNT, title="Counting", undo=lambda job: undone.append(job.pk))
def count(run):
    args = run.job.args
    for number in range(args["to"]):
        run.progress(number, args["to"], "Counting <b>")
    while "until" in args and not Path(args["until"]).exists():
        run.progress(1, 2, "Waiting for the file")
        time.sleep(0.05)
    if "refuse" in args:
        raise InputError(args["refuse"])
    return {"share": 1 / args["to"]}

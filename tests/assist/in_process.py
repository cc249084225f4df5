"""The work of other processes, done in the test's own: each of them spends seconds importing torch."""

import json

from sciannot.assist import trainer
from sciannot.jobs.calls import answer, opened


def call(function, *arguments, timeout):
    return opened(json.loads(json.dumps(answer(function.__name__, json.loads(json.dumps(arguments))))))


def supervise(folder, plan, watch):
    folder.mkdir(exist_ok=True)
    trainer.write(folder / trainer.STATUS, trainer.Status())
    return trainer.carry_out(plan, trainer.Reporter(folder / trainer.STATUS))

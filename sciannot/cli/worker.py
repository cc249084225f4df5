import click

from sciannot.cli import database
from sciannot.jobs.registry import QUEUES
from sciannot.server.lifeline import end_with_parent
lazy from sciannot.jobs.worker import run_worker, runs_here


@click.command()
@click.argument("queue", type=click.Choice(QUEUES))
@click.option("--check", is_flag=True, help="Start nothing; fail unless this machine runs such a worker.")
@click.option("--child", is_flag=True, hidden=True)
def command(queue: str, check: bool, child: bool) -> None:
    """Run one more worker: `general` imports and exports, `model` trains and predicts."""
    if child:
        end_with_parent()
    database()
    if not check:
        run_worker(queue)
    elif not runs_here(queue):
        raise click.ClickException(f"No {queue} worker is running on this machine.")

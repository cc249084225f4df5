import os
import sys
from importlib.util import find_spec

import click
lazy from django.conf import settings

from sciannot.cli import database
lazy from sciannot.server.serving import announce


@click.command()
@click.option("--bind", default="127.0.0.1:8000", show_default=True)
@click.option("--processes", type=click.IntRange(1), default=2, show_default=True)
def command(bind: str, processes: int) -> None:
    """Run only the web server, under gunicorn, beside separate workers."""
    if not find_spec("gunicorn"):
        raise click.ClickException("gunicorn is not installed. It comes with the `postgres` extra.")
    database()
    announce(settings.PUBLIC_URL or f"http://{bind}")
    options = ["--bind", bind, "--workers", str(processes), "--threads", "8", "--no-control-socket"]
    os.execv(sys.executable, [sys.executable, "-m", "gunicorn", *options, "sciannot.wsgi"])

import click

from sciannot.cli import database
lazy from sciannot.server.serving import serve


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in.")
@click.option("--demo", is_flag=True, help="Load a project with work in every state, and train on it.")
def command(port: int, host: str, demo: bool) -> None:
    """Start the web server and the workers. Ctrl-C stops them all."""
    database()
    serve(host, port, demo=demo)

import click

from sciannot.cli import database
lazy from sciannot.cli._accounts import account_named, password_address


@click.command()
@click.argument("name")
def command(name: str) -> None:
    """Print a one-time link with which NAME sets a new password."""
    database()
    if not (user := account_named(name)):
        raise click.ClickException(f"No account is named {name}.")
    click.echo(password_address(user))

import click

from sciannot.cli import database


@click.command()
@click.argument("name")
def command(name: str) -> None:
    """Print a one-time link with which NAME sets a new password."""
    database()
    from django.conf import settings

    from sciannot.accounts.links import reset_link
    from sciannot.accounts.models import User

    user = User.objects.filter(username__iexact=User.normalize_username(name)).first()
    if user is None:
        raise click.ClickException(f"No account is named {name}.")
    click.echo(f"{settings.PUBLIC_URL or 'http://127.0.0.1:8000'}{reset_link(user)}")

import click
lazy from django.core.exceptions import ValidationError
lazy from django.db import transaction

from extraction.errors import InputError
from sciannot.cli import database
lazy from sciannot.accounts.models import User
lazy from sciannot.accounts.tokens import issue_token
lazy from sciannot.cli._accounts import account_named, password_address
lazy from sciannot.projects.access import project_named
lazy from sciannot.projects.members import add_roles


@click.group()
def command() -> None:
    """Add people to projects."""


@command.command()
@click.argument("name")
@click.option("--project", "slug", required=True, metavar="SLUG")
@click.option(
    "--role",
    "roles",
    required=True,
    multiple=True,
    type=click.Choice(["director", "inspector", "annotator"], case_sensitive=False),
    help="May be given several times.",
)
@click.option("--token", is_flag=True, help="Print a new API token, and nothing else.")
def add(name: str, slug: str, roles: tuple[str, ...], token: bool) -> None:
    """Give NAME a role, beside any that they hold. A new account gets a link at which to set its password."""
    database()
    project = project_named(slug)
    with transaction.atomic():
        user = account_named(name)
        if user is None:
            user = User(username=name)
            user.set_unusable_password()
            try:
                user.full_clean()
            except ValidationError as error:
                raise InputError(f"{name!r} cannot name an account. {' '.join(error.messages)}") from error
            user.save()
        member = add_roles(project, None, user, roles)
    if token:
        click.echo(issue_token(user, "Made on the command line"))
        return
    click.echo(f"{user.username} is {' and '.join(member.roles)} in {slug}.")
    if not user.has_usable_password():
        click.echo(f"They set their password, within two days, at {password_address(user)}")

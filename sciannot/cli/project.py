from pathlib import Path

import click

from sciannot.cli import database
lazy from extraction.events import SCIEVENTS
lazy from extraction.formats.scievents import read_schema
lazy from sciannot.projects.models import Project
lazy from sciannot.projects.setup import create_project


@click.group()
def command() -> None:
    """Create and list projects."""


@command.command()
@click.argument("slug")
@click.option("--schema", type=click.Path(path_type=Path), help="An ontology.json. SciEvents unless given.")
@click.option("--name", default="", help="The name that pages show. SLUG unless given.")
def create(slug: str, schema: Path | None, name: str) -> None:
    """Create the project SLUG."""
    rules = read_schema(schema) if schema else SCIEVENTS
    database()
    create_project(None, slug, name, rules)
    click.echo(f"Created the project {slug}, with {len(rules.event_types)} event types.")


@command.command("list")
def list_projects() -> None:
    """Print each project's slug."""
    database()
    for slug in Project.objects.order_by("slug").values_list("slug", flat=True):
        click.echo(slug)

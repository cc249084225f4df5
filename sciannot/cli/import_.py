from pathlib import Path
from typing import Any

import click
import msgspec
from msgspec.structs import asdict

from extraction.formats.records import Options
from extraction.formats.report import dropped_lines, source_line
from sciannot.cli import database
from sciannot.cli._reading import reading_options
lazy from sciannot.datasets.importing import ImportReport
lazy from sciannot.datasets.intake import OUTCOMES
lazy from sciannot.datasets.notes import TOPICS
lazy from sciannot.datasets.tasks import run_here

_EXAMPLES = 3


@click.command()
@click.argument("slug")
@reading_options
@click.option(
    "--as",
    "arrival",
    type=click.Choice(["accepted", "gold", "drafts", "suggestions", "training"]),
    help="What annotations become. By default accepted work, or suggestions if `predict` wrote them.",
)
@click.option(
    "--take-schema/--keep-schema",
    default=None,
    help="Give a project without annotations the files' schema. An empty one takes an ontology.json unasked.",
)
@click.option(
    "--hub", is_flag=True, help="Instead of files, fetch the published SciEvents for training only."
)
@click.option("--preview", is_flag=True, help="Only show what would happen.")
def command(
    slug: str,
    paths: tuple[Path, ...],
    options: Options,
    arrival: str | None,
    take_schema: bool | None,
    hub: bool,
    preview: bool,
) -> None:
    """Import files, folders or zip archives of any readable format into a project."""
    if bool(paths) == hub:
        raise click.UsageError("Name the files to import, or give --hub.")
    database()
    choices = asdict(options) | {
        "arrival": "training" if hub else arrival or "auto",
        "take_schema": take_schema,
    }
    given: dict[str, Any] = {"hub": True} if hub else {"paths": [str(path.absolute()) for path in paths]}
    job = run_here("preview" if preview else "import", slug, given | {"choices": choices})
    _print(job.report, preview)
    if job.report["notes"]:
        click.echo(f"Every such record is listed on the page {job.get_absolute_url()}")
    if "refusal" in job.report:
        raise click.ClickException(job.report["refusal"])


def _print(fields: dict[str, Any], preview: bool) -> None:
    report = msgspec.convert(fields, ImportReport)
    lines = [*map(source_line, report.sources), *dropped_lines(report.dropped)]
    if preview:
        lines += [
            f"  {each.doc_id}: {' '.join((each.title or each.text).split())[:90]}" for each in report.first
        ]
    for group in report.notes:
        lines.append(f"{TOPICS[group.topic]}: {group.reason} ({group.count:,})")
        lines += [f"  {example}" for example in group.examples[:_EXAMPLES]]
    if report.took_schema:
        lines.append(f"The project {'would take' if preview else 'took'} its schema from these files.")
    elif report.suggests_schema and preview:
        lines.append("With --take-schema, the project takes its schema from these files.")
    outcomes = ", ".join(f"{count:,} {OUTCOMES[outcome]}" for outcome, count in report.outcomes.items())
    verb = (
        "With --skip-broken, would import"
        if "refusal" in fields
        else "Would import"
        if preview
        else "Imported"
    )
    total = f"{verb} {report.added + report.updated:,} documents"
    events = f" and {report.events:,} events" if report.events else ""
    if outcomes or "refusal" not in fields:
        lines.append(f"{total}{events}: {outcomes or 'none is new'}.")
    if report.updated:
        lines.append(f"{report.updated:,} of them were waiting in the queue already.")
    click.echo("\n".join(lines))

import zipfile
from pathlib import Path

import click
lazy from django.core.files.storage import default_storage

from extraction.formats.dataset import EXPORT_FORMATS
from sciannot.cli import database
lazy from sciannot.datasets.tasks import run_here
lazy from sciannot.projects.access import project_named


@click.command()
@click.argument("slug")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--format", "format_", type=click.Choice(list(EXPORT_FORMATS)), default="scievents", show_default=True
)
@click.option("--release", metavar="NAME", help="Write this release. With --licence, make it first.")
@click.option("--licence", "--license", help="The licence of a new release's annotations, such as CC-BY-4.0.")
def command(slug: str, folder: Path, format_: str, release: str | None, licence: str | None) -> None:
    """Write the accepted documents as train.json, dev.json, test.json and ontology.json."""
    if (release and format_ != "scievents") or (licence and not release):
        raise click.UsageError("--licence needs --release, and a release is always SciEvents JSON.")
    database()
    if release:
        _write_release(slug, folder, release, licence)
        return
    report = run_here("export", slug, {"format": format_, "folder": str(folder.absolute())}).report
    if left_out := [f"{count:,} {state.lower()}" for state, count in report["left_out"].items()]:
        click.echo(f"Left out, since they are not accepted: {', '.join(left_out)}.")
    for what, count in report["lost"].items():
        click.echo(f"Not expressed: {what}: {count:,}")
    splits = ", ".join(f"{report['splits'][split]:,} {split}" for split in ("train", "dev", "test"))
    click.echo(f"Wrote {splits} documents with {report['events']:,} events to {folder}.")


def _write_release(slug: str, folder: Path, name: str, licence: str | None) -> None:
    project = project_named(slug)
    if licence:
        run_here("release", slug, {"name": name, "licence": licence})
    if not (release := project.releases.filter(name=name).first()):
        raise click.ClickException(f"There is no release {name}. To make it, also give --licence.")
    with default_storage.open(release.archive) as file, zipfile.ZipFile(file) as archive:
        archive.extractall(folder)
    click.echo(f"Wrote release {name}, of {release.documents:,} documents, to {folder}.")

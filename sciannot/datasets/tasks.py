import tempfile
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from extraction.errors import InputError
from extraction.formats.files import File
from extraction.formats.hub import SCIEVENTS_REPOSITORY, download_scievents
from extraction.formats.reading import read
from sciannot.corpus.models import Source
from sciannot.datasets import staging
from sciannot.datasets.exporting import Export, into_archive, into_folder
from sciannot.datasets.importing import Choices, Import
from sciannot.datasets.releases import NewRelease, make_release
from sciannot.datasets.storage import discard_old_files, discard_upload, save_file, uploaded_files
from sciannot.jobs.models import Job
from sciannot.jobs.queue import held
from sciannot.jobs.registry import chore, job_kind
from sciannot.jobs.running import Run, run_inline
from sciannot.projects.access import project_named

chore(seconds=3600)(discard_old_files)


def run_here(kind: str, slug: str, args: dict[str, Any]) -> Job:
    """For commands, which thus load no other app's tasks."""
    return run_inline(kind, project_named(slug), args)


def _files(run: Run) -> tuple[str, list[File] | list[Path]]:
    """A name for what is imported, and its files. Only a command can name paths on this machine."""
    args = run.job.args
    if args.get("hub"):
        run.progress(0, 0, f"Fetching {SCIEVENTS_REPOSITORY}")
        return SCIEVENTS_REPOSITORY, download_scievents()
    if "paths" in args:
        paths = list(map(Path, args["paths"]))
        return ", ".join(path.name for path in paths), paths
    if not (upload := run.job.project.uploads.filter(pk=args["upload"]).first()):
        raise InputError("These files have been imported already, or were kept too long. Upload them again.")
    files = uploaded_files(upload)
    return ", ".join(dict.fromkeys(file.name.parts[0] for file in files)), files


def _report(job: Job, importing: Import) -> dict[str, Any]:
    report = msgspec.to_builtins(importing.report)
    return report | {"file": save_file(job.project, importing.notes.file)} if report["notes"] else report


@job_kind("preview", title="Import preview", report_template="datasets/preview.html", exclusive=False)
def run_preview(run: Run) -> dict[str, Any]:
    """A refusal is part of the report, so that the page can offer other choices."""
    job, choices = run.job, msgspec.convert(run.job.args["choices"], Choices)
    importing = Import(job.project, job.created_by, choices, run.progress)
    found = {"upload": job.args.get("upload")}
    try:
        reading = read(_files(run)[1], replace(choices, skip_broken=True), job.project.schema.schema)
        importing.read(reading)
        importing.preview()
        if not choices.skip_broken and (broken := [each for each in reading.report.left_out if each.broken]):
            found["refusal"] = f"The import would stop at {broken[0]}"
    except InputError as error:
        found["refusal"] = str(error)
    return _report(job, importing) | found


def _settle(job: Job) -> None:
    for source in Source.objects.filter(pk=job.args.get("source")):
        staging.settle(source)


@job_kind("import", title="Import", report_template="datasets/import_report.html", undo=_settle)
def run_import(run: Run) -> dict[str, Any]:
    """The report is stored before the files go, so that a worker killed after that has no need of them."""
    job = run.job
    if not (report := job.report):
        report = _import(run)
        run.keep(report)
    for upload in job.project.uploads.filter(pk=job.args.get("upload")):
        discard_upload(upload)
    return report


def _import(run: Run) -> dict[str, Any]:
    job, choices = run.job, msgspec.convert(run.job.args["choices"], Choices)
    project = job.project
    _settle(job)
    name, files = _files(run)
    importing = Import(project, job.created_by, choices, run.progress)
    importing.read(read(files, choices, project.schema.schema))
    source = project.sources.filter(pk=job.args.get("source")).first()
    if not source:
        source = project.sources.create(name=name[:500], training_only=choices.arrival == "training")
        job.args["source"] = source.pk
        held(job).update(args=job.args)
    importing.store(source)
    _settle(job)
    return _report(job, importing)


@job_kind("export", title="Export", report_template="datasets/export_report.html", exclusive=False)
def run_export(run: Run) -> dict[str, Any]:
    job = run.job
    export = Export(job.project, run.progress)
    if "folder" in job.args:
        with into_folder(Path(job.args["folder"])) as create:
            return msgspec.to_builtins(export.write(job.args["format"], create))
    with tempfile.TemporaryFile() as file:
        with into_archive(file) as create:
            report = export.write(job.args["format"], create)
        return msgspec.to_builtins(report) | {"file": save_file(job.project, file)}


@job_kind("release", title="Release", report_template="datasets/release_report.html")
def run_release(run: Run) -> dict[str, Any]:
    release = make_release(run.job, msgspec.convert(run.job.args, NewRelease), run.progress)
    return {name: getattr(release, name) for name in ("id", "name", "documents", "events", "size", "sha256")}

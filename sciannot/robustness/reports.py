"""Robustness reports on a project's model versions. A report is the result of its job, and kept there."""

from collections.abc import Sequence
from typing import Any

import msgspec
from django.db.models import QuerySet

from extraction.errors import InputError
from extraction.models import load_model
from extraction.robustness.report import Report
from extraction.robustness.rows import titles
from sciannot.accounts.models import User
from sciannot.assist.archives import folder_of
from sciannot.assist.material import annotated, gather
from sciannot.assist.models import ModelVersion
from sciannot.assist.versions import require_fit
from sciannot.errors import Stale
from sciannot.jobs.models import Job
from sciannot.jobs.queue import start_job
from sciannot.jobs.running import Run
from sciannot.projects.changes import audit, changing
from sciannot.projects.models import DIRECTOR
from sciannot.workflow.visibility import blind_documents
lazy from extraction.robustness.evaluation import evaluate  # numpy and scipy are for the model worker alone

KIND = "robustness"


def jobs_of(version: ModelVersion) -> QuerySet[Job]:
    """The newest first."""
    return version.project.jobs.filter(kind=KIND, args__version=version.number).order_by("-pk")


def latest_report(version: ModelVersion, reader: User) -> tuple[Job, Report] | None:
    """Without the examples from documents that the reader is labelling blind, or that have been purged."""
    project, job = version.project, jobs_of(version).filter(state=Job.State.DONE).first()
    if job is None:
        return None
    report = msgspec.convert(job.report, Report)
    cells = [cell for row in report.rows for cell in row.cells]
    quoted = project.documents.filter(
        doc_id__in={example.doc_id for cell in cells for example in cell.examples}
    )
    shown = set(quoted.exclude(pk__in=blind_documents(project, reader)).values_list("doc_id", flat=True))
    for cell in cells:
        cell.examples = [example for example in cell.examples if example.doc_id in shown]
    return job, report


def start_report(
    version: ModelVersion, actor: User | None, others: Sequence[int], rows: Sequence[str], seeds: int
) -> Job:
    """Queue a report on the dev documents that none of the versions has learnt. Test stays out of any choice."""
    project, numbers = version.project, list(dict.fromkeys([version.number, *others]))
    with changing(project, actor, DIRECTOR):
        if jobs_of(version).filter(state__in=Job.UNFINISHED).exists():
            raise Stale(f"A report on version {version.number} is being made already.")
        found = {other.number: other for other in project.model_versions.filter(number__in=numbers)}
        for number in numbers:
            if number not in found:
                raise InputError(f"There is no version {number}.")
            require_fit(found[number])
        seen = {text for other in found.values() for text in other.seen}
        revisions = [item.revision for item in gather(project, seen).dev if item.text_hash not in seen]
        if not revisions:
            raise InputError(
                "The project has no accepted document, outside test, that is new to these models."
            )
        args = {
            "version": version.number,
            "versions": numbers,
            "revisions": revisions,
            "rows": list(titles(rows)),
            "seeds": seeds,
        }
        audit(project, actor, "started a robustness report", f"version {version.number}")
        return start_job(KIND, project, actor, args)


def make_report(run: Run) -> dict[str, Any]:
    project, args = run.job.project, run.job.args
    run.progress(0, 0, "Loading the models")
    versions = [project.model_versions.get(number=number) for number in args["versions"]]
    for version in versions:
        require_fit(version)
    models = {f"Version {version.number}": load_model(folder_of(version), threads=1) for version in versions}
    documents = list(annotated(args["revisions"], project.schema).values())

    def progress(share: float, doing: str) -> None:
        run.progress(round(1000 * share), 1000, doing)

    return msgspec.to_builtins(evaluate(models, documents, args["rows"], args["seeds"], progress))

import json
from typing import Any

import msgspec

from extraction.events import Schema
from extraction.events.renames import Renames
from sciannot.jobs.registry import chore, job_kind
from sciannot.jobs.running import Run
from sciannot.projects.changes import changing
from sciannot.projects.models import Project
from sciannot.schemas.editing import describe_change
from sciannot.workflow import schema_change
from sciannot.workflow.expiry import expire_idle
from sciannot.workflow.sampling import draw_unrated


def proposed_change(args: dict[str, Any]) -> tuple[Schema, Renames]:
    """The change in the arguments of a preview job."""
    return Schema.from_ontology(json.loads(args["ontology"])), msgspec.convert(args["renames"], Renames)


@job_kind(
    "schema_preview", title="Preview of a schema change", report_template="workflow/schema_preview.html"
)
def preview_schema_change(run: Run) -> dict[str, Any]:
    project = run.job.project
    schema, renames = proposed_change(run.job.args)
    report = schema_change.preview(project, schema, renames, run.progress)
    return report | {"changes": describe_change(project.schema.schema, schema, renames)}


@job_kind("schema_change", title="Schema change", report_template="workflow/schema_change.html")
def carry_annotations(run: Run) -> dict[str, Any]:
    return schema_change.carry_all(run.job.project, run.job.created_by, run.progress)


@chore(seconds=60)
def move_waiting_work() -> None:
    for project in Project.objects.filter(archived=False):
        with changing(project, None, even_archived=True):
            expire_idle(project)
            draw_unrated(project)

"""The schema, its versions, and changing it."""

import json
from datetime import datetime
from typing import Any

import msgspec
from django.shortcuts import get_object_or_404
from msgspec import Struct

from extraction.errors import InputError
from extraction.events import Schema
from extraction.events.renames import Renames
from sciannot.accounts.models import User
from sciannot.api import endpoint
from sciannot.fields import Id, Text
from sciannot.jobs.api import JobStatus, describe
from sciannot.jobs.queue import start_job
from sciannot.projects.access import in_project
from sciannot.projects.changes import changing
from sciannot.projects.models import DIRECTOR, Project
from sciannot.schemas.editing import SchemaRows, describe_change, schema_from
from sciannot.schemas.versions import lineage, numbered
from sciannot.workflow.schema_change import apply_schema
from sciannot.workflow.tasks import proposed_change


class Which(Struct):
    version: Id | None = None


@endpoint("GET", in_project())
def read_ontology(project: Project, query: Which) -> dict[str, Any]:
    """The present schema, or an earlier version, as `ontology.json`."""
    version = project.schema if query.version is None else numbered(project.schema, query.version)
    return version.schema.to_ontology()


class SchemaVersionView(Struct):
    number: int
    author: str | None
    created_at: datetime
    note: str
    changes: list[str]


@endpoint("GET", in_project(DIRECTOR))
def list_versions(project: Project) -> list[SchemaVersionView]:
    """Newest first."""
    return [
        SchemaVersionView(
            v.number,
            v.author.username if v.author else None,
            v.created_at,
            v.note,
            describe_change(v.parent.schema, v.schema, msgspec.convert(v.renames, Renames))
            if v.parent
            else [],
        )
        for v in lineage(project.schema)
    ]


class Proposal(Struct):
    """Either an `ontology` with the `renames` that lead to it, or the `rows` of the schema's form."""

    ontology: dict[str, Any] | None = None
    renames: Renames = msgspec.field(default_factory=Renames)
    rows: SchemaRows | None = None
    note: Text = ""


@endpoint("POST", in_project(DIRECTOR), status=202)
def preview_change(project: Project, user: User, body: Proposal) -> JobStatus:
    """Start a job whose report lists the annotations that the change would touch. Nothing changes yet."""
    with changing(project, user, DIRECTOR):
        present = project.schema
        if body.rows:
            schema, renames = schema_from(body.rows, present.schema)
        elif body.ontology is not None:
            schema, renames = Schema.from_ontology(body.ontology), body.renames
            renames.check(present.schema, schema)
        else:
            raise InputError("Choose an ontology file, or send the rows of the schema.")
        args = {
            "ontology": json.dumps(schema.to_ontology()),
            "renames": msgspec.to_builtins(renames),
            "note": body.note,
            "based_on": present.number,
        }
        return describe(start_job("schema_preview", project, user, args))


class Apply(Struct):
    preview: Id


class Applied(Struct):
    """`job` carries the accepted documents over, if there are any."""

    version: int
    job: JobStatus | None


@endpoint("POST", in_project(DIRECTOR), status=201)
def apply_change(project: Project, user: User, body: Apply) -> Applied:
    """Make the change of a preview job the next version. 409 if the schema has changed since."""
    args = get_object_or_404(project.jobs, pk=body.preview, kind="schema_preview").args
    job = apply_schema(project, user, *proposed_change(args), args["note"], args["based_on"])
    return Applied(project.schema.number, describe(job) if job else None)


@endpoint("POST", in_project(DIRECTOR), status=202)
def carry_over(project: Project, user: User) -> JobStatus:
    """Carry accepted documents to the present schema again, after that job was cancelled or failed."""
    with changing(project, user, DIRECTOR):
        return describe(start_job("schema_change", project, user, {}))

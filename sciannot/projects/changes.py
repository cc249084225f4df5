"""The transaction and the audit row of every change in a project."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import Model

from extraction.errors import InputError
from sciannot.accounts.models import User
from sciannot.projects.access import require
from sciannot.projects.models import AuditEntry, Project


@contextmanager
def changing(
    project: Project, actor: User | None, *roles: str, even_archived: bool = False
) -> Iterator[None]:
    """Check the right, and hold the project's lock in a transaction. `project` is read afresh.

    Changes of state in one project thus take turns. Saving a draft does not need the lock.
    """
    require(project, actor, *roles)
    with transaction.atomic():
        version = project.schema
        project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))
        if project.schema_id == version.pk:
            project.schema = version
        if not even_archived:
            refuse_if_archived(project)
        yield


def refuse_if_archived(project: Project) -> None:
    if project.archived:
        raise InputError("This project is archived. A director can bring it back in its settings.")


def audit(
    project: Project, actor: User | None, action: str, detail: str = "", document_id: int | None = None
) -> None:
    AuditEntry.objects.create(
        project=project, actor=actor, action=action, detail=detail, document_id=document_id
    )


def save_settings(project: Project, actor: User | None, row: Model, values: dict[str, Any]) -> dict[str, Any]:
    """Store and log those of `values` that `row` does not have yet, and return them. The caller holds the lock."""
    changed = {name: value for name, value in values.items() if getattr(row, name) != value}
    if changed:
        for name, value in changed.items():
            setattr(row, name, value)
        row.save()
        audit(project, actor, "changed settings", summary(changed))
    return changed


def summary(values: dict[str, Any]) -> str:
    """For the log, such as "inspection rate: 50, shared queue: no"."""
    return ", ".join(f"{name.replace('_', ' ')}: {_said(value)}" for name, value in values.items())


def _said(value: object) -> object:
    return (
        "the default" if value is None else ("yes" if value else "no") if isinstance(value, bool) else value
    )

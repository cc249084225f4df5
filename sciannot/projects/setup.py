"""Creating a project and changing its settings."""

import re
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction

from extraction.errors import InputError
from extraction.events import SCIEVENTS, Schema
from sciannot.accounts.models import User
from sciannot.projects.changes import audit, changing, save_settings
from sciannot.projects.models import DIRECTOR, Member, Project
from sciannot.schemas.models import Guidelines
from sciannot.schemas.versions import new_version


def may_create_projects(user: User) -> bool:
    """Outside annotators may not: a project can start imports and training on the server."""
    return user.is_superuser or Member.objects.filter(user=user, director=True).exists()


def create_project(actor: User | None, slug: str, name: str = "", schema: Schema = SCIEVENTS) -> Project:
    """A new project, in which its creator holds every role."""
    if actor and not may_create_projects(actor):
        raise PermissionDenied("Only an administrator or a director creates projects.")
    if not re.fullmatch(r"[-\w]{1,50}", slug, re.ASCII):
        raise InputError(f"{slug!r} cannot name a project: use up to 50 letters, digits, - and _.")
    try:
        with transaction.atomic():
            project = Project.objects.create(slug=slug, name=name or slug, schema=new_version(schema, actor))
            if actor:
                project.members.create(user=actor, director=True, inspector=True, annotator=True)
            audit(project, actor, "created the project")
    except IntegrityError:
        raise InputError(f"A project named {slug} exists already.") from None
    return project


def change_settings(project: Project, actor: User | None, **values: Any) -> None:
    with changing(project, actor, DIRECTOR, even_archived="archived" in values):
        save_settings(project, actor, project, values)


def change_guidelines(project: Project, actor: User | None, brief: str, full: str) -> None:
    with changing(project, actor, DIRECTOR):
        project.guidelines = Guidelines.objects.create(
            brief=brief, full=full, parent_id=project.guidelines_id, author=actor
        )
        project.save(update_fields=["guidelines"])
        audit(project, actor, "changed the guidelines")

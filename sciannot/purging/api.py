from typing import Annotated

from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct

from sciannot.accounts.models import User
from sciannot.api import endpoint
from sciannot.projects.access import in_project
from sciannot.projects.models import DIRECTOR, Project
from sciannot.purging import purges


class Confirmation(Struct):
    """`confirm` repeats the project's slug, or the document's `doc_id`."""

    confirm: Annotated[str, Meta(max_length=600)] = ""


@endpoint("POST", in_project(DIRECTOR))
def purge_project(project: Project, user: User, body: Confirmation) -> None:
    """Delete an archived project for good. For administrators."""
    purges.purge_project(project, user, body.confirm)


@endpoint("POST", in_project(DIRECTOR))
def purge_document(project: Project, user: User, document_id: int, body: Confirmation) -> None:
    """Delete a document that was set aside, and all work on it, for good. For administrators."""
    purges.purge_document(project, user, get_object_or_404(project.documents, pk=document_id), body.confirm)

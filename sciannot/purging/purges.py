"""Deleting work for good. Only an administrator may, and only what has been archived or set aside."""

import logging
from itertools import count

from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage

from extraction.errors import InputError
from sciannot.accounts.models import User
from sciannot.corpus.models import Document
from sciannot.jobs.models import Job
from sciannot.pacing import BATCH, paced
from sciannot.projects.changes import audit, changing
from sciannot.projects.models import Project
from sciannot.schemas.versions import lineage
from sciannot.server.storage import stored_names

logger = logging.getLogger(__name__)


def _require_confirmation(actor: User, typed: str, name: str) -> None:
    if not actor.is_superuser:
        raise PermissionDenied("Only an administrator can purge.")
    if typed.strip() != name.strip():
        raise InputError(f"Type {name} to confirm. Nothing was deleted.")


def purge_document(project: Project, actor: User, document: Document, typed: str) -> None:
    """Delete a document and all work on it. Releases, statements and trained models do not change."""
    _require_confirmation(actor, typed, document.doc_id)
    with changing(project, actor):
        if not project.documents.filter(pk=document.pk, state=Document.State.SET_ASIDE).exists():
            raise InputError("Set the document aside first.")
        unpaid = project.work.filter(assignment__document=document, statement=None)
        if unpaid.filter(kind__in=project.rates.filter(amount__gt=0).values("kind")).exists():
            raise InputError("Some paid work on this document is on no statement yet. Issue that first.")
        project.audit.filter(document_id=document.pk).delete()
        document.delete()
        audit(project, actor, "purged a document", document.doc_id)


def purge_project(project: Project, actor: User, typed: str) -> None:
    """Delete a project with its files and models. If this is cut short, purging again finishes it."""
    _require_confirmation(actor, typed, project.slug)
    documents = project.documents.values_list("pk", flat=True)
    for _ in paced(count()):
        with changing(project, actor, even_archived=True):
            if not project.archived:
                raise InputError("Archive the project first.")
            if project.jobs.filter(state__in=Job.UNFINISHED).exists():
                raise InputError("A job of this project has not ended. Cancel it, or wait for it.")
            if batch := list(documents[:BATCH]):
                Document.objects.filter(pk__in=batch).only("pk").delete()
            else:
                _delete_the_rest(project)
                break
    logger.warning("%s purged the project %s", actor.username, project.slug)


def _delete_the_rest(project: Project) -> None:
    """The files go first, since without the project's row nobody could purge them again."""
    for name in [*stored_names(f"projects/{project.pk}/"), *stored_names(f"models/{project.pk}/")]:
        default_storage.delete(name)
    schemas, guidelines = lineage(project.schema), project.guidelines
    project.delete()
    for version in schemas:
        version.delete()
    while guidelines:
        earlier = guidelines.parent
        guidelines.delete()
        guidelines = earlier

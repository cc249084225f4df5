"""Accepted documents that a model doubts."""

import msgspec
from django.shortcuts import get_object_or_404
from msgspec import Struct

from extraction.assistance.doubts import Doubt
from sciannot.accounts.models import User
from sciannot.api import endpoint
from sciannot.assist import checking
from sciannot.assist.api.versions import Minutes
from sciannot.jobs.api import JobStatus, describe
from sciannot.projects.access import in_project
from sciannot.projects.models import DIRECTOR, Project


class Mistakes(Struct):
    document: int
    doc_id: str
    risk: float
    doubts: list[Doubt]


@endpoint("GET", in_project(DIRECTOR))
def list_mistakes(project: Project) -> list[Mistakes]:
    """The fifty accepted documents that most surprise a model which has not seen them."""
    return [
        Mistakes(
            document.pk, document.doc_id, opinion.risk or 0, msgspec.convert(opinion.doubts, list[Doubt])
        )
        for opinion in checking.probable_mistakes(project)
        if (document := opinion.revision.document)
    ]


class CrossCheck(Struct, forbid_unknown_fields=True):
    minutes: Minutes = 10


@endpoint("POST", in_project(DIRECTOR), status=202)
def cross_check(project: Project, user: User, body: CrossCheck) -> JobStatus:
    """Check the accepted documents that every model has seen, with two models trained for the purpose."""
    return describe(checking.start_cross_check(project, user, body.minutes))


@endpoint("DELETE", in_project(DIRECTOR))
def dismiss(project: Project, user: User, document_id: int) -> None:
    """Take a document off the list of probable mistakes."""
    checking.dismiss(project, user, get_object_or_404(project.documents, pk=document_id))

"""Finding assignments and cases: for a request, and for a change."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from sciannot.accounts.models import User
from sciannot.errors import Stale
from sciannot.prepared import prepared
from sciannot.projects.access import require, roles_of
from sciannot.projects.changes import changing
from sciannot.projects.models import ANNOTATOR, DIRECTOR, INSPECTOR, Project
from sciannot.workflow.models import Assignment, Case, Task
from sciannot.workflow.visibility import is_blind

ROLE_FOR: dict[str, str] = {Task.ANNOTATE: ANNOTATOR, Task.INSPECT: INSPECTOR, Task.ADJUDICATE: DIRECTOR}


def own_assignment(user: User, parts: dict[str, Any]) -> Assignment:
    assignment = _find(parts.pop("assignment_id"))
    require_owner(assignment, user)
    return assignment


def readable_assignment(user: User, parts: dict[str, Any]) -> Assignment:
    """One's own, or anyone's for a director who need not stay blind to it."""
    assignment = _find(parts.pop("assignment_id"))
    if assignment.user_id == user.pk or DIRECTOR not in roles_of(assignment.project, user):
        require_owner(assignment, user)
    elif is_blind(assignment.document, user):
        raise PermissionDenied("You may have to label this document blind, so other work on it is hidden.")
    return assignment


def require_owner(assignment: Assignment, user: User) -> None:
    if assignment.user_id != user.pk:
        raise Http404
    require(assignment.project, user, ROLE_FOR[assignment.task])


@prepared
def _assignments(pk: int) -> QuerySet[Assignment]:
    return Assignment.objects.select_related("project__schema", "document").filter(pk=pk)


def _find(pk: int) -> Assignment:
    for assignment in _assignments(pk):
        assignment.document.project = assignment.project
        return assignment
    raise Http404


def unsettled_case(project: Project, case_id: int) -> Case:
    case = get_object_or_404(project.cases, pk=case_id)
    if case.settled_at:
        raise Stale("This case has been settled.")
    return case


def locked(project: Project, **conditions: Any) -> list[Assignment]:
    """Assignments whose drafts cannot be saved until this transaction ends."""
    found = project.assignments.select_for_update(of=["self"], no_key=True).select_related("document")
    assignments = list(found.filter(**conditions))
    for assignment in assignments:
        assignment.document.project = project
    return sorted(assignments, key=lambda assignment: assignment.pk)


@contextmanager
def acting_on(assignment: Assignment, user: User) -> Iterator[Assignment]:
    """The user's own assignment, read afresh under the project's lock."""
    require_owner(assignment, user)
    with changing(assignment.project, user):
        yield locked(assignment.project, pk=assignment.pk)[0]

"""Changing a member's roles, standing and settings, with what follows for their unfinished work."""

from collections.abc import Collection
from typing import Any

from django.shortcuts import get_object_or_404

from extraction.errors import InputError
from sciannot.accounts.models import User
from sciannot.projects.changes import audit, changing, summary
from sciannot.projects.models import DIRECTOR, ROLES, Member, Project
from sciannot.workflow.access import ROLE_FOR, locked
from sciannot.workflow.assigning import take_back
from sciannot.workflow.eligibility import active_members
from sciannot.workflow.models import Assignment, Purpose, Task
from sciannot.workflow.qualification import PRACTICE, practice_given


def change_member(
    project: Project, actor: User | None, user_id: int, roles: Collection[str] | None = None, **fields: Any
) -> Member:
    """With no roles left the member is removed. What they submitted stays, and what they had open goes back."""
    with changing(project, actor, DIRECTOR, even_archived=roles is not None):
        member = get_object_or_404(project.members, user=user_id)
        if roles is not None:
            others = active_members(project).filter(director=True).exclude(pk=member.pk)
            if member.director and DIRECTOR not in roles and not others.exists():
                raise InputError("A project needs a director. Appoint another one first.")
            if member.director and DIRECTOR not in roles:
                project.invitations.filter(created_by=user_id).delete()
            fields |= {role: role in roles for role in ROLES}
        changed = {name: value for name, value in fields.items() if getattr(member, name) != value}
        if fields.get("standing") == Member.Standing.COACHING:
            member.coaching_quota = practice_given(project, member, Purpose.COACHING) + project.coaching_size
        for name, value in changed.items():
            setattr(member, name, value)
        member.save()
        project.viewer = None
        if changed:
            audit(project, actor, "changed a member", f"{member.user.username} ({summary(changed)})")
        work = locked(project, user=user_id, state__in=Assignment.EDITABLE)
        take_back([assignment for assignment in work if _must_end(assignment, member)], actor)
    return member


def _must_end(assignment: Assignment, member: Member) -> bool:
    if ROLE_FOR[assignment.task] not in member.roles:
        return True
    if assignment.task != Task.ANNOTATE:
        return False
    qualified = member.standing == Member.Standing.QUALIFIED
    return member.standing == Member.Standing.DECLINED or (qualified and assignment.purpose in PRACTICE)

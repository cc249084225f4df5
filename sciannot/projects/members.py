"""Joining a project."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.urls import reverse
from django.utils import timezone

from extraction.errors import InputError
from sciannot.accounts.models import User
from sciannot.accounts.secrets import digest, new_secret
from sciannot.projects.changes import audit, changing
from sciannot.projects.models import DIRECTOR, Invitation, Member, Project

INVITATION_LIFETIME = timedelta(days=7)


def add_roles(project: Project, actor: User | None, user: User, roles: Collection[str]) -> Member:
    """Give someone these roles beside any that they hold."""
    with changing(project, actor, DIRECTOR):
        member, _ = Member.objects.update_or_create(dict.fromkeys(roles, True), project=project, user=user)
        project.viewer = None
        audit(project, actor, "gave roles", f"{user.username}: {', '.join(roles)}")
    return member


def invite(project: Project, actor: User | None, roles: Collection[str], note: str = "") -> str:
    """The path of a new invitation. It cannot be shown again."""
    if not roles:
        raise InputError("Choose at least one role.")
    secret = new_secret()
    with changing(project, actor, DIRECTOR):
        project.invitations.create(
            digest=digest(secret),
            note=note,
            created_by=actor,
            expires_at=timezone.now() + INVITATION_LIFETIME,
            **dict.fromkeys(roles, True),
        )
        audit(project, actor, "made an invitation", ", ".join(roles))
    return reverse("join", args=[secret])


def live_invitations() -> QuerySet[Invitation]:
    """An invitation is good only while whoever made it could make another."""
    directs = Member.objects.filter(project=OuterRef("project"), user=OuterRef("created_by"), director=True)
    entitled = Q(created_by__is_active=True) & (Q(created_by__is_superuser=True) | Exists(directs))
    return Invitation.objects.filter(
        Q(created_by=None) | entitled, expires_at__gt=timezone.now(), project__archived=False
    )


def revoke_invitation(invitation: Invitation, actor: User | None) -> None:
    with changing(invitation.project, actor, DIRECTOR):
        invitation.delete()
        audit(invitation.project, actor, "revoked an invitation", invitation.note)


def join(invitation: Invitation, user: User) -> None:
    """Spend an invitation on `user`, who is saved first if new. Of two who race, one wins."""
    with changing(invitation.project, None):
        deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
        if not deleted:
            raise Http404
        if user.pk is None:
            user.save()
        add_roles(invitation.project, None, user, invitation.roles)

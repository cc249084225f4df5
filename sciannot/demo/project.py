"""The demo project: fictional abstracts with model-labelled events, and work in every state."""

from django.core.exceptions import PermissionDenied
from django.db import transaction

from extraction.errors import InputError
from sciannot.accounts.models import User
from sciannot.assist.loop import train_if_due
from sciannot.demo.corpus import demo_documents
from sciannot.demo.script import INSPECTOR_NAME, Script
from sciannot.projects.members import add_roles
from sciannot.projects.models import ROLES, Project
from sciannot.projects.setup import create_project

SLUG, NAME = "demo", "Demo: fictional abstracts, model-labelled"


def existing_demo() -> Project | None:
    return Project.objects.filter(slug=SLUG, members__user__username=INSPECTOR_NAME).first()


@transaction.atomic
def load_demo(actor: User | None = None) -> Project:
    """The demo project, made if need be. Its first model starts to train as soon as a worker is there."""
    if actor and not actor.is_superuser:
        raise PermissionDenied("Only an administrator loads the demo.")
    if project := existing_demo():
        return project
    if Project.objects.filter(slug=SLUG).exists():
        raise InputError(f"The demo cannot be loaded, since another project is named {SLUG}.")
    project = create_project(None, SLUG, NAME)
    Script(project).play(demo_documents())
    for administrator in User.objects.filter(is_superuser=True, is_active=True):
        join_demo(administrator)
    train_if_due(project)
    return project


def join_demo(user: User) -> None:
    """Give an administrator every role in the demo, if there is one."""
    if (project := existing_demo()) and not project.archived:
        add_roles(project, None, user, ROLES)

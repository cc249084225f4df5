"""Which submissions are inspected."""

import random
from datetime import timedelta

from django.utils import timezone

from sciannot.projects.changes import changing
from sciannot.projects.draws import chance
from sciannot.projects.models import Project
from sciannot.workflow import hooks
from sciannot.workflow.acceptance import accept
from sciannot.workflow.access import locked
from sciannot.workflow.claims import update
from sciannot.workflow.models import Assignment, Task
from sciannot.workflow.states import refresh

# A submission's risk is ranked among its author's last RANKED ones, once there are FEWEST_RANKED.
RANKED, FEWEST_RANKED = 100, 10
RATING_PATIENCE = timedelta(minutes=1)

_SINGLE = {
    "state": Assignment.State.SUBMITTED,
    "task": Task.ANNOTATE,
    "seat__isnull": False,
    "document__quota": 1,
}


def setting_for(project: Project, user_id: int, name: str) -> int:
    """`inspection_rate` or `return_threshold`: the annotator's own, or else the project's."""
    own = project.members.values_list(name, flat=True).get(user=user_id)
    return getattr(project, name) if own is None else own


def route(assignment: Assignment) -> None:
    """Send a new submission to an inspector, accept it, or let it wait for the model's rating.

    Once it is in the sample, withdrawing it changes nothing. The caller holds the project's lock.
    """
    project = assignment.project
    rate = setting_for(project, assignment.user_id, "inspection_rate")
    update(assignment, risk=None, sampled=True if assignment.sampled or rate == 100 else None)
    if assignment.sampled or (rate and hooks.rates_submissions(project)):
        refresh(assignment.document, revised=True)
    else:
        _draw(assignment)


def rated(assignment: Assignment, revision_id: int, risk: float | None) -> None:
    """Take the model's rating of a submission, or None if it has none. A changed submission is left alone."""
    with changing(assignment.project, None, even_archived=True):
        for current in locked(assignment.project, pk=assignment.pk, submission=revision_id, **_SINGLE):
            update(current, risk=risk)
            if current.sampled is None:
                _draw(current)


def draw_unrated(project: Project) -> None:
    """Stop waiting for a model that does not answer. The caller holds the project's lock."""
    for assignment in locked(
        project, sampled=None, touched_at__lt=timezone.now() - RATING_PATIENCE, **_SINGLE
    ):
        _draw(assignment)


def _draw(assignment: Assignment) -> None:
    assert assignment.submission is not None
    if update(assignment, sampled=_is_chosen(assignment)).sampled:
        refresh(assignment.document, revised=True)
    else:
        accept(assignment.document, assignment.submission, None, assignment.user_id, inspected=False)


def _is_chosen(assignment: Assignment) -> bool:
    """With ratings, half the sample is the riskiest work. The rest stays random, because someone who accepts
    every suggestion unread never disagrees with the model."""
    project, risk, user_id = assignment.project, assignment.risk, assignment.user_id
    rate = setting_for(project, user_id, "inspection_rate")
    own = (
        project.assignments.filter(user=user_id, task=Task.ANNOTATE).exclude(pk=assignment.pk).order_by("-id")
    )
    earlier = (
        [] if risk is None else [r for r in own.values_list("risk", flat=True)[:RANKED] if r is not None]
    )
    if risk is None or len(earlier) < FEWEST_RANKED:
        return chance(project, f"inspect {user_id}", rate)
    at_random = rate // 2
    tie_break = random.Random(f"{project.seed} {assignment.pk}").random()
    place = sum(other > risk for other in earlier) + tie_break * (earlier.count(risk) + 1)
    riskiest = place / (len(earlier) + 1) < (rate - at_random) / (100 - at_random)
    return chance(project, f"inspect rated {user_id}", at_random) or riskiest

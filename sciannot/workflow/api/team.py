"""Members, and how candidates do on gold."""

from collections import Counter
from typing import Annotated, Literal

from django.shortcuts import get_object_or_404
from msgspec import UNSET, Meta, Struct, UnsetType

from sciannot.accounts.models import User
from sciannot.api import endpoint, given
from sciannot.fields import Percent, Text
from sciannot.projects.access import in_project
from sciannot.projects.models import DIRECTOR, Member, Project, Role
from sciannot.workflow import qualification, team
from sciannot.workflow.agreement import COUNTS, f1_scores, summed
from sciannot.workflow.eligibility import active_members
from sciannot.workflow.models import Assignment, Purpose


class MemberView(Struct):
    """Someone with no `roles` has been removed. `open` counts their unfinished assignments."""

    user: int
    name: str
    roles: list[str]
    standing: str
    inspection_rate: int | None
    return_threshold: int | None
    open: int


@endpoint("GET", in_project(DIRECTOR))
def list_members(project: Project) -> list[MemberView]:
    unfinished = project.assignments.filter(state__in=Assignment.EDITABLE)
    counts = Counter(unfinished.values_list("user", flat=True))
    return [
        MemberView(
            m.user_id,
            m.user.username,
            m.roles,
            m.standing,
            m.inspection_rate,
            m.return_threshold,
            counts[m.user_id],
        )
        for m in project.members.select_related("user").order_by("user__username")
    ]


class MemberChange(Struct, forbid_unknown_fields=True):
    """Only the keys that are sent change. A null rate or threshold follows the project's."""

    roles: list[Role] | UnsetType = UNSET
    standing: Literal["candidate", "coaching", "qualified", "declined"] | UnsetType = UNSET
    inspection_rate: Percent | UnsetType | None = UNSET
    return_threshold: Annotated[int, Meta(ge=0, le=1000)] | UnsetType | None = UNSET


@endpoint("PATCH", in_project(DIRECTOR))
def change_member(project: Project, user: User, user_id: int, body: MemberChange) -> None:
    team.change_member(project, user, user_id, **given(body))


@endpoint("DELETE", in_project(DIRECTOR))
def remove_member(project: Project, user: User, user_id: int) -> None:
    """Take all of someone's roles. Their work stays, and their unfinished documents go back to the queue."""
    team.change_member(project, user, user_id, roles=[])


class Attempt(Struct):
    assignment: int
    purpose: str
    doc_id: str
    differences: int
    scores: dict[str, float | None]
    feedback: str


class Candidate(Struct):
    """`scores` are over their latest round, and `passes` says whether its AC reaches the pass mark."""

    user: int
    name: str
    standing: str
    round: str
    done: int
    of: int
    scores: dict[str, float | None] | None
    passes: bool | None


@endpoint("GET", in_project(DIRECTOR))
def list_candidates(project: Project) -> list[Candidate]:
    """Every annotator's standing and scores on gold."""
    rounds = summed(project.comparisons.filter(purpose__in=qualification.PRACTICE), "first", "purpose")
    candidates = []
    for member in (
        active_members(project).filter(annotator=True).select_related("user").order_by("user__username")
    ):
        coached = (member.user_id, Purpose.COACHING) in rounds or member.standing == Member.Standing.COACHING
        purpose = Purpose.COACHING if coached else Purpose.QUALIFICATION
        counts = rounds.get((member.user_id, purpose))
        scores = f1_scores(counts) if counts else None
        # Under a schema without roles there is no AC.
        mark = scores and next((s for s in (scores["AC"], scores["TC"]) if s is not None), None)
        candidates.append(
            Candidate(
                member.user_id,
                member.user.username,
                member.standing,
                purpose.value,
                counts["documents"] if counts else 0,
                member.coaching_quota if coached else project.qualification_size,
                scores,
                mark >= project.pass_mark if isinstance(mark, float) else None,
            )
        )
    return candidates


@endpoint("GET", in_project(DIRECTOR))
def list_attempts(project: Project, user_id: int) -> list[Attempt]:
    """One person's gold documents in the order done: their learning curve."""
    get_object_or_404(project.members, user=user_id)
    fields = ["review__assignment", "purpose", "document__doc_id", "review__counted", "review__reason"]
    rows = project.comparisons.filter(first=user_id, second=None).order_by("id").values(*fields, *COUNTS)
    return [
        Attempt(
            row["review__assignment"],
            row["purpose"],
            row["document__doc_id"],
            row["review__counted"],
            f1_scores(row),
            row["review__reason"],
        )
        for row in rows
    ]


class Feedback(Struct):
    text: Text


@endpoint("PUT", in_project(DIRECTOR))
def give_feedback(project: Project, user: User, assignment_id: int, body: Feedback) -> None:
    """What the candidate reads beside their differences from gold on this document."""
    qualification.give_feedback(project, user, assignment_id, body.text)

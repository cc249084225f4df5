"""Candidates label gold documents, and directors decide who qualifies."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404

from extraction.events import Event
from sciannot.accounts.models import User
from sciannot.corpus.models import Document
from sciannot.projects.access import membership
from sciannot.projects.changes import audit, changing
from sciannot.projects.models import DIRECTOR, Member, Project
from sciannot.workflow.claims import new_assignment, update
from sciannot.workflow.comparisons import compare, review_against
from sciannot.workflow.drafts import Draft
from sciannot.workflow.eligibility import active_members, official_standings
from sciannot.workflow.models import Assignment, Purpose, Task

PRACTICE = (Purpose.QUALIFICATION, Purpose.COACHING)
ON_GOLD = (*PRACTICE, Purpose.CHECK)


def unseen_gold(project: Project, user: User) -> QuerySet[Document]:
    """Gold documents that this person has never worked on, in the same order for everyone."""
    seen = Assignment.objects.filter(document=OuterRef("pk"), user=user)
    return _gold(project).filter(~Exists(seen)).order_by("id")


def _gold(project: Project) -> QuerySet[Document]:
    return project.documents.filter(state=Document.State.ACCEPTED, gold__in=[True])


def _round(project: Project, member: Member) -> tuple[Purpose, int]:
    """The round that the member is in, and its size."""
    if member.standing == Member.Standing.COACHING:
        return Purpose.COACHING, member.coaching_quota
    return Purpose.QUALIFICATION, project.qualification_size * (member.standing == Member.Standing.CANDIDATE)


def _owed(project: Project, member: Member) -> tuple[Purpose, int]:
    """The member's round, and how many of its documents they have not been given yet."""
    purpose, size = _round(project, member)
    return purpose, max(size - practice_given(project, member, purpose), 0)


def _practice(project: Project, *purposes: Purpose) -> QuerySet[Assignment]:
    return project.assignments.filter(purpose__in=purposes).exclude(state=Assignment.State.TAKEN_BACK)


def practice_given(project: Project, member: Member, purpose: Purpose) -> int:
    return _practice(project, purpose).filter(user=member.user_id).count()


def next_practice(project: Project, user: User) -> Assignment | None:
    member = membership(project, user)
    assert member is not None
    purpose, owed = _owed(project, member)
    document = unseen_gold(project, user).first() if owed else None
    return new_assignment(document, user, Task.ANNOTATE, Draft(), purpose=purpose) if document else None


def practice_left(project: Project, member: Member) -> tuple[int, str]:
    """How many more documents of their round the member can be given, and why if none."""
    if member.standing == Member.Standing.DECLINED:
        return 0, "The directors have not qualified you for this project."
    purpose, owed = _owed(project, member)
    if not owed:
        return 0, f"You have finished your {purpose} round. A director will now look at your scores."
    reason = f"Your {purpose} round needs more gold documents. A director must add some, or decide now."
    return min(owed, unseen_gold(project, member.user).count()), reason


def short_of_gold(project: Project) -> list[str]:
    """The names of those whose round needs more gold than they have not seen."""
    waiting = active_members(project).filter(annotator=True).exclude(standing__in=official_standings(project))
    given = Counter(_practice(project, *PRACTICE).values_list("user", "purpose"))
    on_gold = Assignment.objects.filter(document__in=_gold(project)).values_list("user", "document")
    seen, gold = Counter(user for user, _ in on_gold.distinct()), _gold(project).count()

    def is_short(member: Member) -> bool:
        purpose, size = _round(project, member)
        return size - given[member.user_id, purpose] > gold - seen[member.user_id]

    return sorted(member.user.username for member in waiting.select_related("user") if is_short(member))


def score_on_gold(assignment: Assignment, events: Sequence[Event]) -> None:
    """Finish work on a gold document by comparing it with gold. The caller holds the project's lock."""
    gold = assignment.document.accepted
    assert gold is not None
    review = review_against(assignment, gold)
    compare(assignment, events, None, gold.events_under(assignment.project.schema), review)
    update(assignment, state=Assignment.State.DONE)


def give_feedback(project: Project, actor: User | None, assignment_id: int, text: str) -> None:
    """Tell a candidate something about one of their gold documents."""
    with changing(project, actor, DIRECTOR):
        practice = project.reviews.filter(assignment__purpose__in=PRACTICE)
        review = get_object_or_404(practice, assignment=assignment_id)
        review.reason = text
        review.save(update_fields=["reason"])
        audit(project, actor, "gave feedback", review.author.username, review.assignment.document_id)

"""What an inspection decides. The caller holds the project's lock."""

from collections.abc import Sequence

from django.utils import timezone
from msgspec.structs import replace

from extraction.errors import InputError
from extraction.events import Conflict, Event, diff
from sciannot.corpus.models import Revision
from sciannot.corpus.revisions import store_revision
from sciannot.projects.changes import audit
from sciannot.workflow.acceptance import accept, open_case
from sciannot.workflow.access import locked
from sciannot.workflow.claims import end_claim, update
from sciannot.workflow.comparisons import week_of
from sciannot.workflow.drafts import Draft, pack_draft, read_draft
from sciannot.workflow.eligibility import official_annotators
from sciannot.workflow.models import Assignment, Case, ConflictRecord, Review
from sciannot.workflow.sampling import setting_for
from sciannot.workflow.states import refresh


def conflicts_in(inspection: Assignment, corrected: Sequence[Event]) -> list[Conflict]:
    """The inspector's changes, but for mending what a schema change has broken since the submission."""
    assert inspection.baseline is not None
    version = inspection.project.schema

    def was_legal(conflict: Conflict) -> bool:
        event, argument = conflict.event_before, conflict.argument_before
        if event and argument:
            return version.schema.allows(event.type, argument.role, argument.nugget_type)
        return event is None or event.type in version.schema.event_types

    submitted = inspection.baseline.events_under(version)
    return list(filter(was_legal, diff(submitted, corrected, inspection.document.content)))


def conclude(inspection: Assignment, draft: Draft, outcome: str | None, reason: str) -> None:
    """Count the conflicts; then accept the corrected copy, or return the document to its annotator."""
    project, document, inspector = inspection.project, inspection.document, inspection.user
    (subject,) = locked(project, pk=inspection.subject_id)
    before = inspection.baseline
    assert before is not None
    conflicts = conflicts_in(inspection, draft.events)
    counted = sum(conflict.key not in draft.minor for conflict in conflicts)
    too_many = counted > setting_for(project, subject.user_id, "return_threshold")
    by_rule = Review.Outcome.RETURNED if too_many else Review.Outcome.ACCEPTED
    outcome = outcome or by_rule
    if outcome != by_rule and not reason.strip():
        raise InputError(
            f"With {counted} conflicts the document would be {by_rule}. Give a reason to override."
        )

    after = store_revision(
        document, Revision.Kind.CORRECTION, inspector, draft.events, before.suggestion, before.completed
    )
    update(inspection, state=Assignment.State.DONE, submission=after)
    review = Review.objects.create(
        project=project,
        assignment=subject,
        author_id=subject.user_id,
        inspection=inspection,
        before=before,
        after=after,
        first_pass=not subject.returns,
        counted=counted,
        outcome=outcome,
        reason=reason,
    )
    ConflictRecord.objects.bulk_create(_record(review, c, c.key in draft.minor) for c in conflicts)
    detail = f"{counted} conflicts" + (f"; overridden: {reason}" if outcome != by_rule else "")
    audit(project, inspector, "inspected", detail, document.pk)
    if outcome == Review.Outcome.ACCEPTED:
        accept(document, after, inspector, subject.user_id, inspected=True)
    else:
        _return(subject, review)


def _return(subject: Assignment, review: Review) -> None:
    project, document = subject.project, subject.document
    update(
        subject,
        state=Assignment.State.RETURNED,
        returns=subject.returns + 1,
        # A new version, so that a late copy of the submit request cannot hand it in unread.
        version=subject.version + 1,
        save_id="",
        touched_at=timezone.now(),
        packed=pack_draft(replace(read_draft(subject), disputes=())),
        schema=project.schema,
    )
    audit(project, review.after.author, "returned", subject.user.username, document.pk)
    if subject.returns > 1:
        case = document.cases.filter(kind=Case.Kind.RETURNED_TWICE, settled_at=None).first()
        case = case or open_case(document, Case.Kind.RETURNED_TWICE, assignment=subject)
        if not case.adjudications.filter(state=Assignment.State.OPEN).exists():
            case.versions.set([review.before, review.after])
    if not official_annotators(project).filter(user=subject.user_id).exists():
        end_claim(subject)
    refresh(document)


def _record(review: Review, conflict: Conflict, minor: bool) -> ConflictRecord:
    events = conflict.event_before, conflict.event_after
    arguments = conflict.argument_before, conflict.argument_after
    if conflict.kind == "nugget_type":
        was, now = (argument.nugget_type or "" if argument else "" for argument in arguments)
    elif any(arguments):
        was, now = (argument.role if argument else "" for argument in arguments)
    else:
        was, now = (event.type if event else "" for event in events)
    return ConflictRecord(
        project=review.project,
        review=review,
        author_id=review.author_id,
        week=week_of(),
        kind=conflict.kind,
        event_type=next(event.type for event in reversed(events) if event),
        role=next((argument.role for argument in reversed(arguments) if argument), ""),
        was=was,
        now=now,
        minor=minor,
        key=conflict.key,
        message=conflict.message,
    )

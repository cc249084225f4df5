"""An assignment as its reader may see it. Nothing blind, withheld or gold gets in here unearned."""

from django.db.models import QuerySet

from extraction.events import diff, explicit_links
from extraction.formats.scievents import argument_record, event_records
from sciannot.accounts.models import User
from sciannot.corpus.models import Revision
from sciannot.corpus.revisions import suggested_events
from sciannot.prepared import prepared
from sciannot.workflow import hooks
from sciannot.workflow.adjudication import merged, versions_of
from sciannot.workflow.api.shapes import (
    Abstract,
    AssignmentView,
    ChoiceView,
    Option,
    Question,
    ReviewView,
    conflict_views,
)
from sciannot.workflow.cases import can_skip
from sciannot.workflow.drafts import Draft, read_draft, unpack_draft, upgraded_draft
from sciannot.workflow.expiry import can_revive
from sciannot.workflow.models import Assignment, Case, Purpose, Review, Task
from sciannot.workflow.qualification import PRACTICE
from sciannot.workflow.sampling import setting_for
from sciannot.workflow.submission import can_withdraw
from sciannot.workflow.suggestions import may_assist, shown_suggestion

State = Assignment.State

_PURPOSE_NOTICES: dict[str, str] = {
    Purpose.PILOT: "Pilot round: others label this document too. Work on your own.",
    Purpose.QUALIFICATION: "Qualification: after you submit, you will see how your labels differ from gold.",
    Purpose.COACHING: "Coaching: after you submit, you will see how your labels differ from gold.",
}
_STATE_NOTICES: dict[str, str] = {
    State.SUBMITTED: "Submitted.",
    State.SKIPPED: "Skipped. A director decides what becomes of the document.",
    State.EXPIRED: "This claim was left idle and went back to the queue. The draft is kept.",
    State.TAKEN_BACK: "This document was taken back or settled by a director. The draft is kept.",
}


def describe(assignment: Assignment, reader: User) -> AssignmentView:
    project, content, draft = assignment.project, assignment.document.content, read_draft(assignment)
    tokens = content.tokens
    view = AssignmentView(
        id=assignment.pk,
        task=assignment.task,
        state=assignment.state,
        version=assignment.version,
        schema_version=project.schema.number,
        actions=_actions(assignment) if assignment.user_id == reader.pk and not project.archived else [],
        notice=_STATE_NOTICES.get(assignment.state, ""),
        document=Abstract(
            content.doc_id,
            content.title,
            content.venue,
            content.year,
            content.text,
            tokens,
            content.words,
            content.gaps,
            content.sentence_starts,
        ),
        events=event_records(draft.events, tokens),
        parked=[{"event": p.event, "argument": argument_record(p.argument, tokens)} for p in draft.parked],
        rejected=draft.rejected,
        completed=draft.completed,
        comments=draft.comments,
        minor=draft.minor,
        disputes=draft.disputes,
        questions=[question(case) for case in _questions(assignment.pk)],
        return_threshold=project.return_threshold,
    )
    _ADDITIONS[assignment.task](view, assignment)
    if assignment.user_id != reader.pk:
        view.notice = f"The work of {assignment.user.username}, read-only."
    return view


@prepared
def _questions(assignment_id: int) -> QuerySet[Case]:
    return Case.objects.filter(assignment=assignment_id, kind=Case.Kind.QUESTION).order_by("id")


def question(case: Case) -> Question:
    return Question(case.pk, case.text, tuple(case.offsets), case.answer if case.settled_at else None)


def _actions(assignment: Assignment) -> list[str]:
    if assignment.state not in Assignment.EDITABLE and not can_revive(assignment):
        return ["ask", *(["withdraw"] if can_withdraw(assignment) else [])]
    if assignment.task == Task.ADJUDICATE:
        return ["save", "submit"]
    if assignment.task == Task.INSPECT:
        return ["save", "submit", "ask", "comment", "minor", "override"]
    return [
        "save",
        "submit",
        "ask",
        *["skip"] * can_skip(assignment),
        *["dispute"] * (assignment.returns > 0),
    ]


def _add_annotation(view: AssignmentView, assignment: Assignment) -> None:
    project, document = assignment.project, assignment.document
    if "save" in view.actions and may_assist(assignment):
        view.completions = hooks.completions_ready(project)
        if suggestion := shown_suggestion(assignment, view.completions):
            suggested = suggested_events(suggestion, project.schema)
            view.suggestions = event_records(suggested, document.content.tokens)
    if assignment.state == State.OPEN:
        view.notice = _PURPOSE_NOTICES.get(assignment.purpose, "")
    if assignment.state == State.OPEN and assignment.purpose == Purpose.OFFICIAL:
        inherited = "This draft starts from earlier work on the document: check all of it."
        view.notice = document.note or (inherited if assignment.baseline_id else "")
    reviewed = assignment.submission_id and assignment.purpose != Purpose.CHECK
    if reviewed and (review := assignment.reviews.order_by("id").last()):
        view.review = _review(assignment, review)
        view.notice = view.notice or _verdict(assignment, review, view.review.by)


def _review(assignment: Assignment, review: Review) -> ReviewView:
    version, content = assignment.project.schema, assignment.document.content
    before, after = (
        explicit_links(revision.events_under(version)) for revision in (review.before, review.after)
    )
    notes = Draft()
    if inspection := review.inspection:
        notes = upgraded_draft(unpack_draft(inspection.packed), inspection.schema_id, version)
    gold = assignment.purpose in PRACTICE
    return ReviewView(
        "gold" if gold else "inspection",
        "" if gold or not review.after.author else review.after.author.username,
        review.outcome,
        review.reason,
        event_records(before, content.tokens),
        event_records(after, content.tokens),
        conflict_views(diff(before, after, content), content.tokens, notes.minor),
        notes.comments,
    )


def _verdict(assignment: Assignment, review: Review, by: str) -> str:
    plural = "" if review.counted == 1 else "s"
    if assignment.purpose in PRACTICE:
        feedback = f" A director's feedback: {review.reason}" if review.reason else ""
        return f"{review.counted} difference{plural} from gold.{feedback}"
    if review.outcome == Review.Outcome.SCORED:
        return f"Settled by {by}, with {review.counted} difference{plural} from your version."
    if review.outcome == Review.Outcome.RETURNED and assignment.state != State.RETURNED:
        return ""
    return f"{review.outcome.capitalize()} by {by} with {review.counted} conflict{plural}. {review.reason}".strip()


def _add_inspection(view: AssignmentView, assignment: Assignment) -> None:
    project, content, subject = assignment.project, assignment.document.content, assignment.subject
    assert subject is not None and assignment.baseline is not None
    submitted = assignment.baseline.events_under(project.schema)
    view.author = subject.user.username
    view.baseline = event_records(submitted, content.tokens)
    view.return_threshold = setting_for(project, subject.user_id, "return_threshold")
    earlier = (
        subject.reviews.filter(before__lt=assignment.baseline_id)
        if subject.returns
        else Review.objects.none()
    )
    if previous := earlier.order_by("id").last():
        changes = diff(previous.before.events_under(project.schema), submitted, content)
        view.changes = conflict_views(changes, content.tokens)
        view.notice = view.notice or f"Resubmitted after a return, with {len(changes)} changed."


def _add_adjudication(view: AssignmentView, assignment: Assignment) -> None:
    case, tokens = assignment.case, assignment.document.content.tokens
    assert case is not None
    versions = versions_of(case)
    labels = [_label(revision) for revision in versions]
    view.raised = case.disputes
    view.choices = [
        ChoiceView(
            choice.id,
            [
                Option(label, event_records([event], tokens)[0] if event else None)
                for label, event in zip(labels, choice.options, strict=True)
            ],
        )
        for choice in merged(assignment.project, versions)[1]
    ]
    if assignment.state == State.OPEN:
        between = (
            f"What {' and '.join(labels)} agree on is taken already." if len(versions) > 1 else case.text
        )
        view.notice = f"{case.get_kind_display()}. {between}".strip()


def _label(revision: Revision) -> str:
    name = revision.author.username if revision.author else revision.get_kind_display()
    return f"{name} (inspector)" if revision.kind == Revision.Kind.CORRECTION else name


_ADDITIONS = {"annotate": _add_annotation, "inspect": _add_inspection, "adjudicate": _add_adjudication}

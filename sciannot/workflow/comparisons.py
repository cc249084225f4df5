"""Recording how two annotations of one document compare. The caller holds the project's lock."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import combinations

from django.utils import timezone

from extraction.events import Event, diff, score
from extraction.events.agreement import confusions
from extraction.events.scores import PAPER_METRICS
from sciannot.corpus.models import Revision
from sciannot.workflow.models import Assignment, Comparison, Confusion, Review


def week_of(day: date | None = None) -> date:
    """The Monday of that day's week, or of this one."""
    day = day or timezone.localdate()
    return day - timedelta(days=day.weekday())


def submitted_events(assignment: Assignment) -> tuple[Event, ...]:
    assert assignment.submission is not None
    return assignment.submission.events_under(assignment.project.schema)


def compare(
    first: Assignment,
    first_events: Sequence[Event],
    second: Assignment | None,
    second_events: Sequence[Event],
    review: Review | None = None,
) -> None:
    scores = score([first_events], [second_events])
    comparison = Comparison.objects.create(
        project=first.project,
        document=first.document,
        first_id=first.user_id,
        second_id=second.user_id if second else None,
        review=review,
        round_id=first.round_id,
        purpose=first.purpose,
        week=week_of(),
        **{f"{name.lower()}_shared": scores[name].correct for name in PAPER_METRICS},
        **{f"{name.lower()}_total": scores[name].gold + scores[name].predicted for name in PAPER_METRICS},
    )
    Confusion.objects.bulk_create(
        Confusion(
            project=first.project,
            comparison=comparison,
            gold=second is None,
            level=level,
            first=one,
            second=other,
            count=count,
        )
        for (level, one, other), count in confusions(first_events, second_events).items()
    )


def compare_blind(submissions: Sequence[Assignment]) -> bool:
    """Compare every pair, and say whether all agree."""
    ordered = sorted(submissions, key=lambda assignment: assignment.user_id)
    agree = True
    for (first, ours), (second, theirs) in combinations([(a, submitted_events(a)) for a in ordered], 2):
        compare(first, ours, second, theirs)
        agree = agree and not diff(ours, theirs)
    return agree


def review_against(assignment: Assignment, right: Revision) -> Review:
    """Let an annotator see how their submission differs from gold, or from what a director settled."""
    assert assignment.submission is not None
    return Review.objects.create(
        project=assignment.project,
        assignment=assignment,
        author_id=assignment.user_id,
        before=assignment.submission,
        after=right,
        first_pass=False,
        counted=len(diff(submitted_events(assignment), right.events_under(assignment.project.schema))),
        outcome=Review.Outcome.SCORED,
    )

from sciannot.workflow.models.assignments import Assignment, Case, Purpose, Round, Task
from sciannot.workflow.models.pay import Rate, Statement, Work, WorkKind
from sciannot.workflow.models.reviews import Comparison, ConflictRecord, Confusion, Review

__all__ = [
    "Assignment",
    "Case",
    "Comparison",
    "ConflictRecord",
    "Confusion",
    "Purpose",
    "Rate",
    "Review",
    "Round",
    "Statement",
    "Task",
    "Work",
    "WorkKind",
]

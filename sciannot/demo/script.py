"""Work in every state, done by accounts that nobody can log in to, and whose names say what they are."""

from collections.abc import Sequence

from django.contrib.auth.hashers import make_password
from msgspec.structs import replace

from extraction import events as event_model
from extraction.events import Event, diff, explicit_links
from sciannot.accounts.models import User
from sciannot.datasets.importing import store_documents
from sciannot.projects.members import add_roles
from sciannot.projects.models import ANNOTATOR, INSPECTOR, Project
from sciannot.workflow import assigning, cases, documents, pilots
from sciannot.workflow.drafts import Comment, Dispute, Draft
from sciannot.workflow.models import Assignment, Task
from sciannot.workflow.queue import next_assignment
from sciannot.workflow.saving import save_draft
from sciannot.workflow.submission import submit

# A space cannot be in the name of a person's account.
ANNOTATORS, INSPECTOR_NAME = ("scripted annotator A", "scripted annotator B"), "scripted inspector"


def _with_slips(events: Sequence[Event], count: int) -> tuple[Event, ...]:
    """The events with one argument left out of each of the first `count` that can spare one."""
    spare = [index for index, event in enumerate(events) if len(event.arguments) > 1][:count]
    return tuple(replace(e, arguments=e.arguments[:-1]) if i in spare else e for i, e in enumerate(events))


class Script:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.first, self.second = (self._account(name, ANNOTATOR) for name in ANNOTATORS)
        self.inspector = self._account(INSPECTOR_NAME, INSPECTOR)
        self.labels: dict[str, tuple[Event, ...]] = {}

    def _account(self, name: str, role: str) -> User:
        user, _ = User.objects.get_or_create({"password": make_password(None)}, username=name)
        add_roles(self.project, None, user, [role])
        return user

    def play(self, corpus: Sequence[event_model.Document]) -> None:
        project, first, second = self.project, self.first, self.second
        labelled = [document for document in corpus if document.events]
        worked, gold, rest = labelled[:16], labelled[16:18], labelled[18:]
        self.labels = {document.doc_id: explicit_links(document.events) for document in worked}
        unlabelled = [replace(document, events=()) for document in worked]
        unlabelled += [document for document in corpus if not document.events]
        store_documents(project, rest, name="Fictional abstracts, model-labelled")
        store_documents(project, gold, arrival="gold", name="Fictional abstracts, model-labelled")
        store_documents(project, unlabelled, name="Fictional abstracts")

        for number, slips in enumerate([0, 1, 2, 0, 1, 0, 2]):
            self._inspect(self._submit(self._take((first, second)[number % 2]), slips))
        self._inspect(self._submit(self._take(first), 3))  # returned
        self._dispute(self._inspect(self._submit(self._take(second), 4)))
        self._submit(self._take(first), 1)
        next_assignment(project, self.inspector, Task.INSPECT)  # being inspected
        for annotator, slips in [(first, 3), (second, 1), (second, 0)]:
            self._submit(self._take(annotator), slips)  # awaiting inspection
        self._pilot()
        draft = self._take(second)
        started = tuple(
            replace(event, arguments=tuple(a for a in event.arguments if not a.linked_type))
            for event in self._right(draft)[:3]
        )
        save_draft(draft, second, draft.version, Draft(started))
        cases.ask(draft, second, "Is this word a trigger? (A scripted question.)", started[0].trigger)
        cases.skip(self._take(first), first, "A scripted skip, to show how one is decided.")
        last = project.documents.filter(doc_id=unlabelled[-1].doc_id).values_list("pk", flat=True)
        documents.set_aside(project, None, list(last), "Set aside by the demo's script.")

    def _right(self, assignment: Assignment) -> tuple[Event, ...]:
        return self.labels[assignment.document.doc_id]

    def _take(self, annotator: User) -> Assignment:
        assigning.assign_from_queue(self.project, None, annotator.pk, 1)
        return self.project.assignments.filter(user=annotator).latest("pk")

    def _hand_in(self, assignment: Assignment, draft: Draft) -> Assignment:
        user = assignment.user
        submit(assignment, user, save_draft(assignment, user, assignment.version, draft))
        return self.project.assignments.get(pk=assignment.pk)

    def _submit(self, assignment: Assignment, slips: int) -> Assignment:
        return self._hand_in(assignment, Draft(_with_slips(self._right(assignment), slips)))

    def _inspect(self, submitted: Assignment) -> Assignment:
        inspection = next_assignment(self.project, self.inspector, Task.INSPECT)
        assert inspection is not None and submitted.submission is not None
        right = self._right(submitted)
        conflicts = diff(submitted.submission.events_under(self.project.schema), right)
        comments = [
            Comment(
                f"The text gives a {c.argument_after.role} here.", c.event_after.id, c.argument_after.role
            )
            for c in conflicts[:1]
            if c.event_after and c.argument_after
        ]
        self._hand_in(inspection, Draft(right, comments=tuple(comments)))
        return self.project.assignments.get(pk=submitted.pk)

    def _dispute(self, returned: Assignment) -> None:
        right = self._right(returned)
        kept = _with_slips(right, 1)
        dispute = Dispute(diff(kept, right)[0].key, "A scripted dispute: this is no part of the event.")
        self._hand_in(returned, Draft(kept, disputes=(dispute,)))

    def _pilot(self) -> None:
        """Two documents: both annotators have finished one, and only one of them the other."""
        queued = self.project.documents.filter(state="queued").order_by("pk").values_list("pk", flat=True)
        ids = [self.first.pk, self.second.pk]
        pilot = pilots.start_round(self.project, None, ids, list(queued[:2]), makes_gold=False)
        for assignment, slips in zip(pilot.assignments.order_by("document", "user"), [0, 2, 1], strict=False):
            self._submit(self.project.assignments.get(pk=assignment.pk), slips)

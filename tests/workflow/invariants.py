"""What must hold of a project after every action."""

from collections import Counter

from django.db.models import Prefetch

from sciannot.corpus.models import Document, count_documents
from sciannot.workflow.models import Assignment
from sciannot.workflow.states import derived_state


def check_invariants(project, total):
    project.refresh_from_db()
    assignments = Prefetch("assignments", Assignment.objects.select_related("subject"))
    documents = list(project.documents.prefetch_related(assignments).defer("packed"))
    assert len(documents) == total, "a document is lost"
    states = Counter(document.state for document in documents)
    assert states == Counter({state: count_documents(project, state) for state in Document.State.values})
    members = {member.user_id: member for member in project.members.all()}
    for document in documents:
        live = [work for work in document.assignments.all() if work.state in Assignment.LIVE]
        seated = [work for work in live if (work.task, work.purpose) == ("annotate", "official")]
        assert len(seated) <= document.quota, "a document is handed out beyond its quota"
        assert seated == [work for work in document.assignments.all() if work.seat is not None]
        assert max(Counter(work.user_id for work in seated).values(), default=1) == 1
        if document.state == Document.State.SET_ASIDE:
            assert not live
        else:
            assert document.state == derived_state(document)
        if document.state == Document.State.ACCEPTED:
            assert document.accepted_id and document.split and not seated
        if document.state == Document.State.SUBMITTED:
            assert [work.sampled for work in seated] == [True], "a document waits for nobody"
        for work in live:
            assert work.state == "submitted" or members[work.user_id].roles, "a removed member holds work"
            if work.task == "inspect":
                assert work.subject.user_id != work.user_id and work.subject.state == "submitted"


def settle(director, work, events):
    """Hand in `events` as an adjudication, whatever its choices were."""
    director.save(work, events, rejected=[choice["id"] for choice in work["choices"]])
    director.submit(work)

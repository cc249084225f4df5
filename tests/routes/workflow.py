from datetime import date

from sciannot.workflow.models import Statement
from tests.routes.route import DIRECTORS, MEMBERS, Route
from tests.workflow.samples import EVENTS, labelled, plain

OWNER = ("annotator",)
OWNER_AND_DIRECTORS = (*OWNER, *DIRECTORS)

_READ_BY_DIRECTORS = """
    documents document inbox quality agreement confusion conflicts weekly team qualification candidate schema
    edit_schema rounds round api_documents api_history api_cases api_progress api_quality api_agreement
    api_confusion api_confused api_conflicts api_weekly api_members api_candidates api_attempts api_rounds
    api_round api_schema_versions
"""
_POSTED_BY_DIRECTORS = """
    api_assign api_reassign api_reopen api_gold api_set_aside api_bring_back api_accept_waiting api_restore
    api_correct api_adjudicate api_rounds api_close_round api_schema_versions api_schema_preview api_carry_over
    api_statements
"""
_OWN_DOCUMENT = {"document_id": "accepted_id"}

ROUTES = [
    *(Route(name, parts=_OWN_DOCUMENT) for name in _READ_BY_DIRECTORS.split()),
    *(Route(name, method="POST", parts=_OWN_DOCUMENT) for name in _POSTED_BY_DIRECTORS.split()),
    *(
        Route(name, MEMBERS)
        for name in ["project", "pay", "api_queue", "api_own_work", "api_ontology", "api_pay"]
    ),
    Route("work", OWNER),
    Route("api_next", OWNER, "POST", {"task": "annotate"}),
    Route("api_next", ("inspector",), "POST", {"task": "inspect"}),
    Route("api_next", DIRECTORS, "POST", {"task": "adjudicate"}),
    Route("assignment", OWNER_AND_DIRECTORS),
    Route("api_assignment", OWNER_AND_DIRECTORS),
    Route("api_check", OWNER_AND_DIRECTORS, "POST", {"events": EVENTS}),
    Route("api_draft", OWNER, "PUT", {"version": 0, "events": EVENTS}),
    Route("api_submit", OWNER, "POST", {"version": 0}),
    Route("api_withdraw", OWNER, "POST"),
    Route("api_skip", OWNER, "POST", {"reason": "Not English"}),
    Route("api_ask", OWNER, "POST", {"text": "Which type?"}),
    Route("api_answer", method="POST", body={"text": "PRP"}),
    Route("api_member", method="PATCH", body={"roles": ["director"]}),
    Route("api_member", method="DELETE"),
    Route("api_feedback", method="PUT", body={"text": "Good"}, parts={"assignment_id": "practice_id"}),
    Route("api_rates", method="PUT", body={"rates": []}),
    Route("api_statement", OWNER_AND_DIRECTORS),
]


def furnish(team):
    gold, queued, seed = team.add([labelled("route-gold"), plain("route-queued"), plain("route-seed")])
    team.director.post("documents/gold/", documents=[gold.pk])
    team.director.post("documents/assign/", to=team.annotator.user.pk, documents=[queued.pk])
    assignment = team.annotator.read({"id": queued.assignments.get().pk})
    question = team.annotator.post(f"/api/assignments/{assignment['id']}/questions/", text="Which type?")
    candidate = team.person("candidate", "annotator")
    team.director.call("PATCH", f"members/{candidate.user.pk}/", {"standing": "coaching"})
    practice = candidate.take()
    candidate.submit(practice, EVENTS)
    team.director.post("rounds/", people=[team.second.user.pk, candidate.user.pk], documents=[seed.pk])
    days = {"start": date(2027, 1, 1), "end": date(2027, 1, 31)}
    statement = Statement.objects.create(project=team.project, user=team.annotator.user, total=0, **days)
    return {
        "assignment_id": assignment["id"],
        "accepted_id": gold.pk,
        "case_id": question["id"],
        "number": 1,
        "practice_id": practice["id"],
        "statement_id": statement.pk,
        "task": "annotate",
        "user_id": candidate.user.pk,
    }

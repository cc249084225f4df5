from django.urls import include, path

from sciannot.api import resource
from sciannot.workflow.api import (
    assignments,
    documents,
    history,
    inbox,
    own_work,
    pay,
    quality,
    rounds,
    schema,
    team,
)
from sciannot.workflow.views import documents as document_pages
from sciannot.workflow.views import editor, overview
from sciannot.workflow.views import quality as quality_pages
from sciannot.workflow.views import schema as schema_pages
from sciannot.workflow.views import team as team_pages

assignment_api = [
    path("", resource(assignments.read_assignment), name="api_assignment"),
    path("draft/", resource(assignments.save_draft), name="api_draft"),
    path("check/", resource(assignments.check_draft), name="api_check"),
    path("submit/", resource(assignments.submit), name="api_submit"),
    path("withdraw/", resource(assignments.withdraw), name="api_withdraw"),
    path("skip/", resource(assignments.skip), name="api_skip"),
    path("questions/", resource(assignments.ask), name="api_ask"),
]

project_api = [
    path("next/", resource(assignments.take_next), name="api_next"),
    path("queue/", resource(assignments.read_queue), name="api_queue"),
    path("assignments/", resource(own_work.list_own), name="api_own_work"),
    path("documents/", resource(documents.list_documents), name="api_documents"),
    path("documents/assign/", resource(documents.assign), name="api_assign"),
    path("documents/reassign/", resource(documents.reassign), name="api_reassign"),
    path("documents/reopen/", resource(documents.reopen), name="api_reopen"),
    path("documents/gold/", resource(documents.set_gold), name="api_gold"),
    path("documents/set-aside/", resource(documents.set_aside), name="api_set_aside"),
    path("documents/bring-back/", resource(documents.bring_back), name="api_bring_back"),
    path("documents/accept-waiting/", resource(documents.accept_waiting), name="api_accept_waiting"),
    path("documents/<int:document_id>/", resource(history.read_history), name="api_history"),
    path("documents/<int:document_id>/restore/", resource(history.restore), name="api_restore"),
    path("documents/<int:document_id>/correct/", resource(history.correct), name="api_correct"),
    path("cases/", resource(inbox.list_cases), name="api_cases"),
    path("cases/<int:case_id>/adjudicate/", resource(inbox.adjudicate), name="api_adjudicate"),
    path("cases/<int:case_id>/answer/", resource(inbox.answer), name="api_answer"),
    path("progress/", resource(quality.read_progress), name="api_progress"),
    path("quality/", resource(quality.read_quality), name="api_quality"),
    path("agreement/", resource(quality.read_agreement), name="api_agreement"),
    path("confusion/", resource(quality.read_confusion), name="api_confusion"),
    path("confusion/documents/", resource(quality.list_confused), name="api_confused"),
    path("conflicts/", resource(quality.list_conflicts), name="api_conflicts"),
    path("weekly-review/", resource(quality.read_weekly_review), name="api_weekly"),
    path("members/", resource(team.list_members), name="api_members"),
    path("members/<int:user_id>/", resource(team.change_member, team.remove_member), name="api_member"),
    path("candidates/", resource(team.list_candidates), name="api_candidates"),
    path("candidates/<int:user_id>/", resource(team.list_attempts), name="api_attempts"),
    path("feedback/<int:assignment_id>/", resource(team.give_feedback), name="api_feedback"),
    path("rounds/", resource(rounds.list_rounds, rounds.start_round), name="api_rounds"),
    path("rounds/<int:number>/", resource(rounds.read_round), name="api_round"),
    path("rounds/<int:number>/close/", resource(rounds.close_round), name="api_close_round"),
    path("schema/", resource(schema.read_ontology), name="api_ontology"),
    path("schema/versions/", resource(schema.list_versions, schema.apply_change), name="api_schema_versions"),
    path("schema/previews/", resource(schema.preview_change), name="api_schema_preview"),
    path("schema/carry-over/", resource(schema.carry_over), name="api_carry_over"),
    path("pay/", resource(pay.read_pay), name="api_pay"),
    path("pay/rates/", resource(pay.set_rates), name="api_rates"),
    path("pay/statements/", resource(pay.issue_statement), name="api_statements"),
    path("pay/statements/<int:statement_id>/", resource(pay.download_statement), name="api_statement"),
]

project_pages = [
    path("", overview.overview, name="project"),
    path("work/<task>/", editor.work, name="work"),
    path("documents/", document_pages.documents, name="documents"),
    path("documents/<int:document_id>/", document_pages.document, name="document"),
    path("inbox/", document_pages.inbox, name="inbox"),
    path("quality/", quality_pages.annotators, name="quality"),
    path("quality/agreement/", quality_pages.agreement, name="agreement"),
    path("quality/confusion/", quality_pages.confusion, name="confusion"),
    path("quality/conflicts/", quality_pages.conflicts, name="conflicts"),
    path("quality/week/", quality_pages.weekly, name="weekly"),
    path("team/", team_pages.team, name="team"),
    path("team/qualification/", team_pages.qualification, name="qualification"),
    path("team/qualification/<int:user_id>/", team_pages.candidate, name="candidate"),
    path("pay/", team_pages.pay, name="pay"),
    path("schema/", schema_pages.schema, name="schema"),
    path("schema/edit/", schema_pages.edit_schema, name="edit_schema"),
    path("schema/rounds/", schema_pages.rounds, name="rounds"),
    path("schema/rounds/<int:number>/", schema_pages.pilot_round, name="round"),
]

urlpatterns = [
    path("api/assignments/<int:assignment_id>/", include(assignment_api)),
    path("api/projects/<slug:slug>/", include(project_api)),
    path("assignments/<int:assignment_id>/", editor.assignment, name="assignment"),
    path("projects/<slug:slug>/", include(project_pages)),
]

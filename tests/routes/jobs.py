from sciannot.jobs.queue import start_job
from tests.jobs import kinds
from tests.routes.route import Route

ROUTES = [
    Route("jobs"),
    Route("job"),
    Route("api_jobs"),
    Route("api_job"),
    Route("cancel_job", method="POST"),
]


def furnish(team):
    return {"job_id": start_job(kinds.COUNT, team.project, None, {"to": 1}).pk}

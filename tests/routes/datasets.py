from django.core.files.base import ContentFile

from sciannot.datasets.storage import save_file
from sciannot.jobs.models import Job
from tests.routes.route import Route

ROUTES = [
    Route("import"),
    Route("export"),
    Route("statistics"),
    Route("search", body={"q": "we"}),
    Route("consistency"),
    Route("api_imports", method="POST"),
    Route("api_exports", method="POST"),
    Route("job_file", parts={"job_id": "export_job"}),
    Route("api_releases"),
    Route("api_releases", method="POST"),
    Route("release_file"),
    Route("api_statistics"),
    Route("statistics_file"),
    Route("api_search"),
    Route("api_consistency"),
    Route("api_reopen_found", method="POST", body={"trigger": "nothing of the kind", "note": "Look again."}),
    Route("api_examples", ("annotator",), body={"offsets": "0"}),
]


def furnish(team):
    project = team.project
    stored = save_file(project, ContentFile(b"zip"))
    job = project.jobs.create(
        kind="export", state=Job.State.DONE, exclusive=False, args={"format": "csv"}, report={"file": stored}
    )
    release = project.releases.create(name="v1", documents=0, events=0, size=3, archive=stored)
    return {"export_job": job.pk, "release_id": release.pk}

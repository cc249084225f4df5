from tests.routes.route import Route

ROUTES = [
    Route("purge_project", ("administrator",), "POST"),
    Route("purge_document", ("administrator",), "POST", parts={"document_id": "accepted_id"}),
]

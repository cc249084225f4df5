import io

from django.core.files.storage import default_storage

from tests.assist.cast import abstracts, add_version
from tests.routes.route import Route

ROUTES = [
    *(
        Route(name)
        for name in [
            "models",
            "model",
            "model_documents",
            "try_model",
            "mistakes",
            "worth",
            "api_models",
            "api_model",
            "download_model",
            "assistance",
            "api_worth",
            "api_mistakes",
        ]
    ),
    Route("compare_models", body={"first": 1, "second": 1}),
    *(
        Route(name, method="POST")
        for name in [
            "try_model",
            "api_models",
            "upload_model",
            "activate_model",
            "test_model",
            "pre_annotate",
            "api_mistakes",
        ]
    ),
    Route("predict", method="POST", body={"text": "We propose a parser."}),
    Route("assistance", method="PATCH", body={"automatic": False}),
    Route("dismiss_mistakes", method="DELETE", parts={"document_id": "doubted_id"}),
    Route("completions", ("annotator",), "POST", {"trigger": [1]}, {"assignment_id": "assisted_id"}),
]


def furnish(team):
    doubted, assisted = team.add([*abstracts(1), *abstracts(1, labelled=False, start=1)], split="train")
    archive = default_storage.save("models/routes.zip", io.BytesIO(b"zip"))
    add_version(team, archive)
    # A number that the other project does not have.
    version = add_version(team, archive, number=100 + team.project.pk)
    team.director.post("documents/assign/", to=team.annotator.user.pk, documents=[assisted.pk])
    return {
        "model_number": version.number,
        "doubted_id": doubted.pk,
        "assisted_id": assisted.assignments.get().pk,
    }

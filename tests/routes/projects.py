from sciannot.projects.members import invite
from tests.routes.route import ANYONE, DIRECTORS, MEMBERS, USERS, Route

ROUTES = [
    Route("home", USERS),
    Route("join", ANYONE, parts={"secret": "invitation_secret"}),
    Route("guidelines", MEMBERS),
    Route("edit_guidelines"),
    Route("settings"),
    Route("log"),
    Route("api_projects", USERS),
    Route("api_projects", ("outsider", *DIRECTORS), "POST", {"name": "New"}),
    Route("api_project", MEMBERS),
    Route("api_settings"),
    Route("api_settings", method="PATCH", body={"return_threshold": 3}),
    Route("api_invitations"),
    Route("api_invitations", method="POST", body={"roles": ["director"]}),
    Route("api_invitation", method="DELETE"),
    Route("api_guidelines", MEMBERS),
    Route("api_guidelines", method="PUT", body={"brief": "a", "full": "b"}),
    Route("api_log"),
]


def furnish(team):
    path = invite(team.project, None, ["annotator"])
    return {"invitation_secret": path.split("/")[-2], "invitation_id": team.project.invitations.get().pk}

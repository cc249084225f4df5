from sciannot.server.scripts import script_digest
from tests.routes.route import ANYONE, Route

ROUTES = [Route("editor_script", ANYONE, parts={"digest": "script_digest"})]


def furnish(team):
    return {"script_digest": script_digest()}

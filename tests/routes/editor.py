from sciannot.server.scripts import modules
from tests.routes.route import ANYONE, Route

ROUTES = [Route("editor_script", ANYONE)]


def furnish(team):
    return {"script": next(iter(modules()))}

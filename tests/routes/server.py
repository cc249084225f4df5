from tests.routes.route import ANYONE, USERS, Route

ROUTES = [Route("health", ANYONE), Route("openapi", USERS), Route("api_reference", USERS)]

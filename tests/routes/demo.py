from tests.routes.route import Route

ROUTES = [Route("demo", ("administrator",), "POST")]

"""How an app lists its routes for the route-by-role test.

Each other module here, but for the test, has `ROUTES` and may have `furnish(team)`, which makes objects in
that team's project and returns their URL parts by key.
"""

from dataclasses import dataclass, field

DIRECTORS = ("director", "administrator")
MEMBERS = ("annotator", "inspector", *DIRECTORS)
USERS = ("outsider", "removed", *MEMBERS)
ANYONE = ("anonymous", *USERS)


@dataclass(frozen=True)
class Route:
    """One method of one named URL. `parts` maps the URL's parts to furnished keys of another name."""

    name: str
    allowed: tuple[str, ...] = DIRECTORS
    method: str = "GET"
    body: dict = field(default_factory=dict)
    parts: dict[str, str] = field(default_factory=dict)

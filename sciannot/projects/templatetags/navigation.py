from typing import Any

from django import template
from django.urls import reverse

from sciannot.projects.access import roles_of
from sciannot.projects.models import DIRECTOR, ROLES

register = template.Library()

# Label, the name of a URL that takes the slug, and who sees it. A tab is current on every page below its URL.
TABS = [
    ("Overview", "project", ROLES),
    ("Documents", "documents", [DIRECTOR]),
    ("Inbox", "inbox", [DIRECTOR]),
    ("Quality", "quality", [DIRECTOR]),
    ("Team", "team", [DIRECTOR]),
    ("Schema", "schema", [DIRECTOR]),
    ("Guidelines", "guidelines", ROLES),
    ("Models", "models", [DIRECTOR]),
    ("Import", "import", [DIRECTOR]),
    ("Statistics", "statistics", [DIRECTOR]),
    ("Search", "search", [DIRECTOR]),
    ("Export", "export", [DIRECTOR]),
    ("Pay", "pay", ROLES),
    ("Settings", "settings", [DIRECTOR]),
]


@register.simple_tag(takes_context=True)
def project_tabs(context: template.Context) -> list[dict[str, Any]]:
    project, request = context["project"], context["request"]
    roles = roles_of(project, request.user)
    tabs = []
    for label, name, audience in TABS:
        if not roles.isdisjoint(audience):
            url = reverse(name, args=[project.slug])
            current = request.path == url or (name != "project" and request.path.startswith(url))
            waiting = project.cases.filter(settled_at=None).count() if name == "inbox" else 0
            tabs.append({"label": label, "url": url, "current": current, "waiting": waiting})
    return tabs

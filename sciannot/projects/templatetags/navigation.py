"""A project's tabs, and where among them a page lies."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from django import template
from django.urls import reverse

from sciannot.projects.access import roles_of
from sciannot.projects.models import DIRECTOR, ROLES

register = template.Library()


class Tab(NamedTuple):
    """`pages` maps the names of URLs that take the slug to their labels. The tab opens the first."""

    label: str
    pages: dict[str, str]
    audience: Sequence[str] = (DIRECTOR,)
    starts_group: bool = False


def _page(label: str, name: str, **options: Any) -> Tab:
    return Tab(label, {name: label}, **options)


# In the order of a campaign: setting up, running it, and publishing.
TABS = [
    _page("Overview", "project", audience=ROLES),
    _page("Import", "import", starts_group=True),
    Tab("Schema", {"schema": "Types and versions", "edit_schema": "Edit", "rounds": "Pilot rounds"}),
    _page("Guidelines", "guidelines", audience=ROLES),
    Tab("Team", {"team": "Members", "qualification": "Qualification"}),
    _page("Documents", "documents", starts_group=True),
    _page("Inbox", "inbox"),
    Tab(
        "Quality",
        {
            "quality": "Annotators",
            "agreement": "Agreement",
            "confusion": "Confusion",
            "conflicts": "Conflicts",
            "weekly": "Weekly review",
        },
    ),
    Tab(
        "Models",
        {
            "models": "Versions",
            "try_model": "Try it",
            "mistakes": "Probable mistakes",
            "worth": "With and without suggestions",
        },
    ),
    _page("Pay", "pay", audience=ROLES),
    Tab("Search", {"search": "Words and structure", "consistency": "Consistency"}, starts_group=True),
    _page("Statistics", "statistics"),
    _page("Export", "export"),
    Tab("Settings", {"settings": "Rules", "log": "Log", "jobs": "Jobs"}, starts_group=True),
]


@register.simple_tag(takes_context=True)
def navigation(context: template.Context) -> dict[str, Any]:
    """The reader's tabs; then either the current tab's several pages, or the page that this one lies under.

    A page lies under the one whose URL begins its own, unless its context names another as `under`.
    """
    project, request = context["project"], context["request"]
    roles, base = roles_of(project, request.user), project.get_absolute_url()
    tabs = [tab for tab in TABS if not roles.isdisjoint(tab.audience)]
    urls = {name: base + _path(name) for tab in tabs for name in tab.pages}
    above = [name for name, url in urls.items() if request.path.startswith(url)]
    here = context.get("under") or max(above, key=lambda name: len(urls[name]), default=None)
    shown: dict[str, Any] = {"tabs": []}
    for tab in tabs:
        first = next(iter(tab.pages))
        waiting = project.cases.filter(settled_at=None).count() if first == "inbox" else 0
        shown["tabs"].append((tab, urls[first], here in tab.pages, waiting))
        if here not in tab.pages:
            continue
        if request.path != urls[here]:
            shown["back"] = {"url": urls[here], "label": tab.label if here == first else tab.pages[here]}
        elif len(tab.pages) > 1:
            shown["heading"] = tab.label
            shown["pages"] = [(label, urls[name], name == here) for name, label in tab.pages.items()]
    return shown


@cache
def _path(name: str) -> str:
    """What follows a project's own URL in that of one of its pages."""
    return reverse(name, args=["-"]).partition("/-/")[2]

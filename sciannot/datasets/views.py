from typing import Any
from urllib.parse import urlencode

import msgspec
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from extraction.events import LINK_PREFIX, Schema
from extraction.events.statistics import FORMS, Statistics
from extraction.formats.dataset import EXPORT_FORMATS
from extraction.formats.statistics_tables import DISTRIBUTIONS, statistics_tables
from sciannot.accounts.models import User
from sciannot.api import read_fields
from sciannot.corpus.models import Document, count_documents
from sciannot.datasets.api.exports import list_releases
from sciannot.datasets.card import LICENCES
from sciannot.datasets.consistency import consistency
from sciannot.datasets.exporting import left_out
from sciannot.datasets.search import PAGE, Query, search
from sciannot.datasets.selection import ANY_STATE, Filters
from sciannot.datasets.statistics import project_statistics
from sciannot.jobs.models import Job
from sciannot.jobs.views import listed
from sciannot.projects.access import project_page
from sciannot.projects.models import DIRECTOR, Project

ACCEPTED = Document.State.ACCEPTED.value
_LONGEST_BARS = 15
# For each distribution, the search parameter that a bar sets, and others that it needs.
_EXAMPLES = {
    "event_types": ("event_type", {}),
    "roles": ("role", {}),
    "nugget_types": ("nugget_type", {}),
    "trigger_lengths": ("length", {"part": "trigger"}),
    "argument_lengths": ("length", {"part": "argument"}),
}
_LEVELS = {
    "event_type": "Triggers with several event types",
    "nugget_type": "Arguments with several nugget types",
    "role": "Arguments with several roles in one event type",
}


@project_page(DIRECTOR)
def import_page(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    return render(request, "datasets/import.html", {"project": project, "jobs": _jobs(project, "import")})


@project_page(DIRECTOR)
def export_page(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    context = {
        "project": project,
        "accepted": count_documents(project, ACCEPTED),
        "left_out": left_out(project),
        "formats": EXPORT_FORMATS,
        "licences": LICENCES,
        "releases": list_releases(project),
        "jobs": _jobs(project, "export", "release"),
    }
    return render(request, "datasets/export.html", context)


@project_page(DIRECTOR)
def statistics_page(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    filters = read_fields(request.GET, Filters)
    filters.state = filters.state or ACCEPTED
    statistics = project_statistics(project, user, filters)
    tables = statistics_tables(project.name, statistics)
    size_header, *size_rows = tables["size"].shown()
    forms_header, *forms_rows = tables["forms"].shown()
    context = {
        "statistics": statistics,
        "size": {"header": size_header, "rows": size_rows},
        "forms_header": forms_header,
        "forms": [
            (_search(project, filters, form=form), row) for form, row in zip(FORMS, forms_rows, strict=True)
        ],
        "charts": [_chart(project, filters, statistics, name) for name in DISTRIBUTIONS],
        "download": f"{reverse('statistics_file', args=[project.slug])}?{_encoded(filters)}",
    }
    return render(request, "datasets/statistics.html", context | _filter_form(project, filters))


@project_page(DIRECTOR)
def search_page(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    query, schema = read_fields(request.GET, Query), project.schema.schema
    roles = sorted({role for roles in schema.event_types.values() for role in roles})
    fillers = [*schema.nugget_types, *(LINK_PREFIX + code for code in schema.event_types)]
    context: dict[str, Any] = {
        "event_types": _options(schema, list(schema.event_types), query.event_type),
        "roles": _options(schema, roles, query.role),
        "nugget_types": _options(schema, fillers, query.nugget_type),
        "forms": [(name, title) for name, (_, title) in FORMS.items()],
        "parts": [("trigger", "Trigger"), ("argument", "Argument")],
    }
    if request.GET:
        fields = {name: value for name, value in request.GET.items() if value}
        results = search(project, user, query)
        page = Paginator(range(results.total), PAGE).get_page(query.page)
        context |= {"results": results, "page": page, "fields": fields}
    query.state = query.state or ANY_STATE
    return render(request, "datasets/search.html", context | _filter_form(project, query))


@project_page(DIRECTOR)
def consistency_page(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    filters = read_fields(request.GET, Filters)
    filters.state = filters.state or ACCEPTED
    report, url = consistency(project, user, filters), reverse("search", args=[project.slug])
    levels = [
        {
            "title": title,
            "total": report.totals[level],
            "phrases": [
                (phrase, [(variant, f"{url}?{_encoded(variant.search)}") for variant in phrase.variants])
                for phrase in report.phrases[level]
            ],
        }
        for level, title in _LEVELS.items()
    ]
    return render(request, "datasets/consistency.html", {"levels": levels} | _filter_form(project, filters))


def _jobs(project: Project, *kinds: str) -> QuerySet[Job]:
    return listed(project.jobs.filter(kind__in=kinds))[:10]


def _filter_form(project: Project, filters: Filters) -> dict[str, Any]:
    return {
        "project": project,
        "has_documents": count_documents(project, *Document.COUNTED) > 0,
        "query": filters,
        "splits": Document.Split.choices,
        "people": project.members.order_by("user__username").values_list("user__username", "user__username"),
        "states": [(ANY_STATE, "Any"), *((state.value, state.label) for state in Document.COUNTED)],
    }


def _chart(project: Project, filters: Filters, statistics: Statistics, name: str) -> dict[str, Any]:
    counts, schema = getattr(statistics, name), project.schema.schema
    parameter, others = _EXAMPLES[name]
    most, total = max(counts.values(), default=0), sum(counts.values())
    bars = [
        {
            "label": _named(schema, key) if parameter != "role" else key,
            "count": count,
            "share": f"{count / total:.1%}",
            "width": f"{count / most:.1%}",
            "url": _search(project, filters, **{parameter: key}, **others),
        }
        for key, count in counts.items()
    ]
    cut = _LONGEST_BARS if len(bars) > _LONGEST_BARS + 5 else len(bars)
    return {"name": name, "title": DISTRIBUTIONS[name][0], "bars": bars[:cut], "more": bars[cut:]}


def _options(schema: Schema, codes: list[str], chosen: str | None) -> list[tuple[str, str]]:
    """Imported work may use names that the schema lacks, so the chosen one is always offered."""
    return [(code, _named(schema, code)) for code in dict.fromkeys((*codes, *filter(None, [chosen])))]


def _named(schema: Schema, code: str) -> str:
    name = schema.details.names.get(code) or schema.details.nugget_names.get(code)
    return f"{code} {name}" if name else str(code)


def _search(project: Project, filters: Filters, **more: Any) -> str:
    return f"{reverse('search', args=[project.slug])}?{_encoded(filters, **more)}"


def _encoded(filters: Filters, **more: Any) -> str:
    return urlencode(msgspec.to_builtins(filters) | more)

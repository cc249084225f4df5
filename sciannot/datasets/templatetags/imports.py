from typing import Any

import msgspec
from django import template

from extraction.formats import text
from extraction.formats.anthology import names_volume
from extraction.formats.columns import FIELDS
from sciannot.datasets.importing import Choices, ImportReport
from sciannot.datasets.intake import OUTCOMES
from sciannot.datasets.notes import TOPICS
from sciannot.jobs.models import Job

register = template.Library()
register.filter("topic", lambda name: TOPICS[name])
register.filter("outcome", lambda name: OUTCOMES[name])


@register.simple_tag
def preview_form(job: Job) -> dict[str, Any]:
    """The choices that a preview's files allow, set as they were for that preview."""
    choices, report = msgspec.convert(job.args["choices"], Choices), msgspec.convert(job.report, ImportReport)
    volumes = {name: count for source in report.sources for name, count in source.volumes.items()}
    found = {field: header for source in report.sources for field, header in source.columns.items()}
    chosen = {name for name in volumes if any(names_volume(each, name) for each in choices.volumes)}
    return {
        "choices": choices,
        "volumes": [(name, count, name in chosen or not chosen) for name, count in volumes.items()],
        "headers": list(dict.fromkeys(header for source in report.sources for header in source.headers)),
        "columns": [(field, found.get(field), choices.columns.get(field)) for field in FIELDS],
        "plain_text": any(source.format == text.NAME for source in report.sources),
        "broken": any(group.topic == "broken" for group in report.notes),
    }

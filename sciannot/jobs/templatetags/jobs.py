from typing import Any

from django import template

from sciannot.jobs.models import missing_queues

register = template.Library()


@register.inclusion_tag("jobs/worker_notice.html", takes_context=True)
def worker_notice(context: template.Context) -> dict[str, Any]:
    """Says so on any page when a kind of worker is not running."""
    user = context.get("user")
    return {"missing": missing_queues() if user and user.is_authenticated else []}

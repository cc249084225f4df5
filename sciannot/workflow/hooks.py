"""What the workflow asks about a project's model. The assist app, which is built on this one, sets them."""

from collections.abc import Callable

from sciannot.projects.models import Project


def _never(project: Project) -> bool:
    return False


completions_ready: Callable[[Project], bool] = _never

rates_submissions: Callable[[Project], bool] = _never
"""Whether a worker will call `sampling.rated` for each submission within seconds."""

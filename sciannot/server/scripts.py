"""The editor's modules, served under a digest of them all.

A browser may then keep them for good, and never mixes the modules of two releases.
"""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path

from django import template
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

register = template.Library()

# Type comments and indentation are a fifth of the source. Line breaks stay, so that line numbers hold.
_FOR_READERS = re.compile(r"/\*\*.*?\*/|^ +", re.DOTALL | re.MULTILINE)
_LOADED_ON_DEMAND = "exercise.js"


@cache
def modules() -> dict[str, str]:
    """Each module's text, by "digest/path"."""
    folder = Path(settings.STATICFILES_DIRS[0], "editor")
    sources = {
        path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8")
        for path in sorted(folder.rglob("*.js"))
    }
    digest = sha256(repr(sources).encode()).hexdigest()[:12]
    return {
        f"{digest}/{name}": _FOR_READERS.sub(lambda found: "\n" * found[0].count("\n"), source)
        for name, source in sources.items()
    }


@register.simple_tag
@cache
def editor_modules() -> dict[str, object]:
    """The address of the main module, and of all that it imports."""
    urls = [reverse("editor_script", args=[name]) for name in modules() if _LOADED_ON_DEMAND not in name]
    return {"main": next(url for url in urls if url.endswith("/main.js")), "all": urls}


@login_not_required
@require_safe
@gzip_page
def editor_script(request: HttpRequest, script: str) -> HttpResponse:
    if script not in modules():
        raise Http404
    keep = {"Cache-Control": "public, max-age=31536000, immutable"}
    return HttpResponse(modules()[script], "text/javascript; charset=utf-8", headers=keep)

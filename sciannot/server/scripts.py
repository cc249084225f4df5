"""The editor's modules as one script, under its digest.

Forty requests cost the browser more than all else in opening a document. With the digest in its address, the script
can be kept for good.
"""

import posixpath
import re
from functools import cache
from graphlib import TopologicalSorter
from hashlib import sha256
from pathlib import Path

from django import template
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

register = template.Library()

# The only forms of import and export that the editor's modules may use.
_IMPORT = re.compile(r'^import (\{[\w, ]+\}) from "(.+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:const|function|class) (\w+))", re.MULTILINE)
_COMMENTS_AND_INDENTATION = re.compile(r"/\*\*.*?\*/\s*|^\s*//[^\n]*\n|^\s+", re.DOTALL | re.MULTILINE)


@cache
def script() -> str:
    """Every module in a scope of its own, after those that it imports. The default export holds them by path."""
    folder = Path(settings.STATICFILES_DIRS[0], "editor")
    scopes, imports = {}, {}
    for path in sorted(folder.rglob("*.js")):
        name = path.relative_to(folder).as_posix()
        scopes[name], imports[name] = _scoped(name, path.read_text(encoding="utf-8"))
    ordered = (scopes[name] for name in TopologicalSorter(imports).static_order())
    return "\n".join(["const modules = {};", *ordered, "export default modules;"])


def _scoped(name: str, source: str) -> tuple[str, list[str]]:
    """The module as a statement, and the modules that it needs."""
    needs = []

    def link(statement: re.Match[str]) -> str:
        needs.append(posixpath.normpath(posixpath.join(name, "..", statement[2])))
        return f'const {statement[1]} = modules["{needs[-1]}"];'

    exported = ", ".join(found[2] for found in _EXPORT.finditer(source))
    body = _COMMENTS_AND_INDENTATION.sub("", _EXPORT.sub(r"\1", _IMPORT.sub(link, source)))
    return f'modules["{name}"] = (() => {{\n{body}return {{ {exported} }};\n}})();', needs


@register.simple_tag
@cache
def script_digest() -> str:
    return sha256(script().encode()).hexdigest()[:12]


@login_not_required
@require_safe
@gzip_page
def editor_script(request: HttpRequest, digest: str) -> HttpResponse:
    if digest != script_digest():
        raise Http404
    keep = {"Cache-Control": "public, max-age=31536000, immutable"}
    return HttpResponse(script(), "text/javascript; charset=utf-8", headers=keep)

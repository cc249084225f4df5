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
from typing import NamedTuple

from django import template
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

register = template.Library()

# The only forms of import and export that the editor's modules may use.
_IMPORT = re.compile(r'^import \{ (\w+(?:, \w+)*) \} from "(\..+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:const|function|class) (\w+))", re.MULTILINE)
_OTHER_FORM = re.compile(r"(?:^|[;{}] ?)(?:import|export)\b.*|\bimport ?[(.].*", re.MULTILINE)
_COMMENTS_AND_INDENTATION = re.compile(r"/\*\*.*?\*/\s*|^\s*//[^\n]*\n|^\s+", re.DOTALL | re.MULTILINE)


class _Module(NamedTuple):
    statement: str
    imports: list[tuple[str, str]]  # module and name
    exports: list[str]


@cache
def script() -> str:
    folder = Path(settings.STATICFILES_DIRS[0], "editor")
    paths = sorted(folder.rglob("*.js"))
    return joined({path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths})


def joined(sources: dict[str, str]) -> str:
    """Every module in a scope of its own, after those that it imports. The default export holds them by path.

    Raises ValueError for whatever would behave otherwise than it does as separate modules.
    """
    modules = {path: _scoped(path, source) for path, source in sources.items()}
    for path, module in modules.items():
        for needed, name in module.imports:
            if needed not in modules or name not in modules[needed].exports:
                raise ValueError(f"{path} imports {name}, which {needed} does not export")
    needs = {path: [needed for needed, _ in module.imports] for path, module in modules.items()}
    ordered = (modules[path].statement for path in TopologicalSorter(needs).static_order())
    return "\n".join(["const $modules = {};", *ordered, "export default $modules;"])


def _scoped(path: str, source: str) -> _Module:
    imports: list[tuple[str, str]] = []

    def link(statement: re.Match[str]) -> str:
        needed = posixpath.normpath(posixpath.join(path, "..", statement[2]))
        imports.extend((needed, name) for name in statement[1].split(", "))
        return f'const {{ {statement[1]} }} = $modules["{needed}"];'

    if "$modules" in source:
        raise ValueError(f"{path} uses the name $modules, which the joined script needs")
    exports = [found[2] for found in _EXPORT.finditer(source)]
    body = _COMMENTS_AND_INDENTATION.sub("", _EXPORT.sub(r"\1", _IMPORT.sub(link, source)))
    if other := _OTHER_FORM.search(body):
        raise ValueError(f"{path} has an import or export that cannot be joined: {other[0]}")
    statement = f'$modules["{path}"] = (() => {{\n{body}return {{ {", ".join(exports)} }};\n}})();'
    return _Module(statement, imports, exports)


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

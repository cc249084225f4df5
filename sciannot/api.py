"""REST endpoints as plain typed functions, with msgspec in the place of serializers.

    @endpoint("POST", in_project(DIRECTOR))
    def invite(project: Project, user: User, body: NewInvitation) -> InvitationLink: ...

    path("api/projects/<slug>/invitations/", resource(list_invitations, invite))

The first parameter gets what `access` found. The others are filled by name: `user`, `request`, `body` and
`query` (Structs), and the parts of the URL. None answers 204, and an HttpResponse is sent as it is.
The function stays callable, so a page can show what the API would answer.
"""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any, get_type_hints

import msgspec
from django.core.exceptions import RequestDataTooBig
from django.http import HttpResponse, HttpResponseBase, QueryDict
from rest_framework import exceptions, parsers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView, exception_handler

from extraction.errors import InputError
from sciannot.accounts.models import User
from sciannot.errors import OUTAGE, Stale, is_outage

logger = logging.getLogger(__name__)


Access = Callable[[User, dict[str, Any]], Any]
"""Takes its keys out of the URL's parts and returns the object that they name, if the user may have it."""


@dataclass(frozen=True)
class Endpoint:
    function: Callable[..., Any]
    method: str
    access: Access | None
    status: int

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.function, include_extras=True)

    def answer(self, request: Request, parts: dict[str, Any]) -> HttpResponseBase:
        assert isinstance(request.user, User)
        found = [self.access(request.user, parts)] if self.access else []
        if "user" in self.hints:
            parts["user"] = request.user
        if "request" in self.hints:
            parts["request"] = request
        if "query" in self.hints:
            parts["query"] = read_fields(request.query_params, self.hints["query"])
        if "body" in self.hints:
            parts["body"] = _read_body(request.data, self.hints["body"])
        result = self.function(*found, **parts)
        if result is None:
            return HttpResponse(status=204)
        if isinstance(result, HttpResponseBase):
            return result
        return HttpResponse(msgspec.json.encode(result), "application/json", self.status)


ENDPOINTS: dict[Callable[..., Any], Endpoint] = {}


def endpoint[Function: Callable[..., Any]](
    method: str, access: Access | None, *, status: int = 200
) -> Callable[[Function], Function]:
    """Mark a function as the answer to one method. Without `access`, anyone who is logged in may call it."""

    def register(function: Function) -> Function:
        ENDPOINTS[function] = Endpoint(function, method, access, status)
        return function

    return register


class _JSONBytes(parsers.BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: Any = None, parser_context: Any = None) -> Any:
        return parser_context["request"].body


class Resource(APIView):
    parser_classes = [_JSONBytes, parsers.FormParser, parsers.MultiPartParser]
    endpoints: dict[str, Endpoint] = {}

    def answer(self, request: Request, **parts: Any) -> HttpResponseBase:
        return self.endpoints[request.method or ""].answer(request, parts)


def resource(*functions: Callable[..., Any]) -> Callable[..., HttpResponseBase]:
    """The view of one URL, from the endpoints of its methods."""
    endpoints = {ENDPOINTS[function].method: ENDPOINTS[function] for function in functions}
    methods = {method.lower(): Resource.answer for method in endpoints}
    attributes = {"endpoints": endpoints, "http_method_names": list(methods), **methods}
    view: Any = type(functions[0].__name__, (Resource,), attributes)
    return view.as_view()


def read_fields[Shape: msgspec.Struct](fields: Mapping[str, Any], shape: type[Shape]) -> Shape:
    """A query string or a form as a Struct. An empty field counts as absent; a list field may be repeated."""
    values = {name: value for name, value in fields.items() if value != ""}
    if any("\0" in value for value in values.values() if isinstance(value, str)):
        raise InputError("Text cannot hold the character U+0000.")
    if isinstance(fields, QueryDict):
        for field in msgspec.structs.fields(shape):
            if field.encode_name in values and isinstance(
                msgspec.inspect.type_info(field.type), msgspec.inspect.ListType
            ):
                values[field.encode_name] = fields.getlist(field.encode_name)
    try:
        return msgspec.convert(values, shape, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from error


def given(change: msgspec.Struct) -> dict[str, Any]:
    """The fields of a PATCH that were sent."""
    return {
        name: value for name, value in msgspec.structs.asdict(change).items() if value is not msgspec.UNSET
    }


def _read_body[Shape: msgspec.Struct](data: Any, shape: type[Shape]) -> Shape:
    if not isinstance(data, bytes):
        return read_fields(data, shape)
    if b"\\u0000" in data.replace(b"\\\\", b""):
        raise InputError("Text cannot hold the character U+0000.")
    try:
        return msgspec.json.decode(data, type=shape, strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(str(error)) from error


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every refusal is `{"detail", "code"}`."""
    if isinstance(error, InputError):
        return Response({"detail": str(error), "code": "invalid"}, 400)
    if isinstance(error, Stale):
        return Response({"detail": str(error), "code": "stale"}, 409)
    if isinstance(error, RequestDataTooBig):
        detail = "The request is past the limit of 1 GB for files, or of 16 MB for all else."
        return Response({"detail": detail, "code": "too_big"}, 413)
    if is_outage(error):
        logger.error("%s failed: %s", context["request"].path, error)
        return Response({"detail": f"{OUTAGE} Try again shortly.", "code": "unavailable"}, 503)
    response = exception_handler(error, context)
    if response is not None and isinstance(response.data, dict):
        if response.status_code == 404:
            response.data["detail"] = exceptions.NotFound.default_detail
        response.data["code"] = getattr(response.data.get("detail"), "code", "invalid")
    return response

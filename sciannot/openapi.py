"""The OpenAPI description of the endpoints, from their type annotations."""

import inspect
from functools import cache
from types import NoneType, UnionType
from typing import Any, cast, get_args

import msgspec
from django.http import HttpResponseBase
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter

from sciannot.api import ENDPOINTS, Endpoint, Resource

_FILE = {"type": "string", "format": "binary"}


class Refusal(msgspec.Struct):
    detail: str
    code: str = ""


class Described(AutoSchema):
    @property
    def _endpoint(self) -> Endpoint:
        return cast(Resource, self.view).endpoints[self.method]

    def get_operation_id(self) -> str:
        return f"{self.get_tags()[0]}_{self._endpoint.function.__name__}"

    def get_tags(self) -> list[str]:
        return [self._endpoint.function.__module__.split(".")[1]]

    def get_description(self) -> str:  # type: ignore[override]
        return inspect.getdoc(self._endpoint.function) or ""

    def get_override_parameters(self) -> list[Any]:
        if "query" not in self._endpoint.hints:
            return []
        return [
            OpenApiParameter(field.encode_name, msgspec.json.schema(field.type), required=field.required)
            for field in msgspec.structs.fields(self._endpoint.hints["query"])
        ]

    def get_request_serializer(self) -> Any:
        body = self._endpoint.hints.get("body")
        return body and {"application/json": _schemas()[0][body]}

    def get_response_serializers(self) -> Any:
        schemas = _schemas()[0]
        answers: dict[Any, Any] = dict.fromkeys((400, 401, 403, 404, 409), schemas[Refusal])
        for shape in _answers(self._endpoint):
            if shape is NoneType:
                answers[204] = None
            elif _is_file(shape):
                answers[self._endpoint.status, "*/*"] = _FILE
            else:
                answers[self._endpoint.status] = schemas[shape]
        return answers


def add_components(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["components"].setdefault("schemas", {}).update(_schemas()[1])
    return result


def _answers(endpoint: Endpoint) -> tuple[Any, ...]:
    answer = endpoint.hints["return"]
    return get_args(answer) if isinstance(answer, UnionType) else (answer,)


def _is_file(shape: Any) -> bool:
    return isinstance(shape, type) and issubclass(shape, HttpResponseBase)


@cache
def _schemas() -> tuple[dict[Any, dict[str, Any]], dict[str, Any]]:
    """Each shape's schema, and the components that they refer to. Made together, so that names differ."""
    shapes = [Refusal]
    for endpoint in ENDPOINTS.values():
        shapes += [endpoint.hints.get("body", NoneType), *_answers(endpoint)]
    shapes = [shape for shape in shapes if not _is_file(shape)]
    schemas, components = msgspec.json.schema_components(shapes, ref_template="#/components/schemas/{name}")
    return dict(zip(shapes, schemas, strict=True)), components

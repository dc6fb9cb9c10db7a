"""The API's description, fit to generate a client from."""

from typing import Any

from cachetools import cached
from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation

PROBLEM = "application/problem+json"

_SCHEMA = {
    "type": "object",
    "required": ["type", "title", "status", "detail"],
    "properties": {
        "type": {"type": "string"},
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "detail": {"type": "string", "description": "The cause."},
        "answer": {
            "$ref": "#/components/schemas/AnswerOut",
            "description": "Only where the gate blocked an answer.",
        },
    },
}
_REFUSAL = {
    "description": "An RFC 9457 problem.",
    "content": {PROBLEM: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


class DescribedAPI(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Without its module, so that moving a view renames no client's method."""
        return operation.view_func.__name__

    @cached({}, key=lambda api, **where: api)  # It takes half a second, and anyone may ask.
    def get_openapi_schema(self, **where: Any) -> OpenAPISchema:
        schema = super().get_openapi_schema(**where)
        schema["components"]["schemas"]["Problem"] = _SCHEMA
        for operations in schema["paths"].values():
            for operation in operations.values():
                operation["responses"] |= dict.fromkeys(["4XX", "5XX"], _REFUSAL)
        return schema

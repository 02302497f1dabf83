"""A call's arguments against its tool's JSON Schema."""

from functools import lru_cache
from itertools import islice
from typing import Any

import msgspec
lazy from jsonschema import Draft202012Validator, validators
lazy from referencing import Registry

from trajeval.analysis.path.texts import quoted

_MOST_VIOLATIONS = 3


class UnusableSchema(ValueError):
    """The schema is malformed, or refers to another that is not inside it."""


def schema_violations(args: dict[str, Any], schema: dict[str, Any]) -> list[tuple[str, str]]:
    """The first few ways in which arguments break a schema, each as the argument's path and the complaint."""
    validator = _validator(msgspec.json.encode(schema))
    try:
        errors = list(islice(validator.iter_errors(args), _MOST_VIOLATIONS))
        if errors:  # Checking a schema is slow, and a malformed one matters only when it accuses a call.
            _check_schema(msgspec.json.encode(schema))
    except Exception as error:  # A malformed schema makes jsonschema fail in any number of ways.
        raise UnusableSchema(quoted(str(error))) from None
    return [(error.json_path[2:], quoted(error.message).strip('"')) for error in errors]


@lru_cache(maxsize=1024)
def _validator(encoded: bytes) -> Any:
    schema = msgspec.json.decode(encoded)
    kind = validators.validator_for(schema, Draft202012Validator) if isinstance(schema.get("$schema"), str) else None
    # Without a registry of its own, jsonschema downloads any $ref that is a URL.
    return (kind or Draft202012Validator)(schema, registry=Registry())


@lru_cache(maxsize=1024)
def _check_schema(encoded: bytes) -> None:
    validator = _validator(encoded)
    validator.check_schema(validator.schema)

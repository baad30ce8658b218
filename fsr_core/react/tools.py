"""A tool is a typed function. Its schema comes from its signature, and its description from its docstring."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic_core import from_json

from fsr_core.backbones.messages import Json, ToolSpec
from fsr_core.errors import ToolError

TOOL_SECONDS = 300.0  # long enough for a tool that waits out a busy model server


@dataclass(frozen=True)
class Finished:
    """Returned by a tool, or by `on_text`, to end the session with a value."""

    value: Any = None


@dataclass(frozen=True)
class Result:
    """A tool's text, and a sentence on where to read it again that stands in for it once the window is full."""

    text: str
    pointer: str = ""


Output = str | Result | Finished


@dataclass(frozen=True)
class Tool:
    spec: ToolSpec
    function: Callable[..., Output]
    arguments: type[BaseModel]
    ordered: bool
    seconds: float

    @property
    def name(self) -> str:
        return self.spec.name

    def bind(self, arguments: str) -> Callable[[], Output]:
        """The call, ready to run. Raises ToolError with all that is wrong with the model's arguments."""
        try:
            given = from_json(arguments.strip() or "{}")
        except ValueError as error:
            raise ToolError(f"The arguments are not valid JSON ({error}). Send the call again.") from None
        if not isinstance(given, dict):
            raise ToolError("The arguments must be one JSON object. Send the call again.")
        fields = self.arguments.model_fields
        # Models write null for an argument that they mean to leave out.
        given = {k: v for k, v in given.items() if v is not None or (k in fields and fields[k].is_required())}
        try:
            return partial(self.function, **dict(self.arguments.model_validate(given)))
        except ValidationError as error:
            problems = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
            raise ToolError(f"Wrong arguments ({problems}). {self.name} takes: {', '.join(fields)}.") from None


def tool(function: Callable[..., Output], *, ordered: bool = False, seconds: float = TOOL_SECONDS) -> Tool:
    """The calls of one turn run at once. `ordered` ones run after those, one by one."""
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {
        name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in inspect.signature(function).parameters.items()
    }
    config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    arguments = create_model(function.__name__, __config__=config, **fields)
    schema = arguments.model_json_schema()
    description = " ".join((inspect.getdoc(function) or "").split())
    spec = ToolSpec(function.__name__, description, _lean(schema, schema.get("$defs", {})))
    return Tool(spec, function, arguments, ordered, seconds)


def _lean(schema: Json, definitions: Json) -> Json:
    """Titles, references, nulls and empty defaults cost tokens on each call, and some servers refuse them."""
    lean: Json = {}
    for key, value in schema.items():
        match key:
            case "$ref":
                lean |= _lean(definitions[value.rpartition("/")[2]], definitions)
            case "anyOf":
                options = [_lean(option, definitions) for option in value if option != {"type": "null"}]
                lean |= options[0] if len(options) == 1 else {key: options}
            case "properties":
                lean[key] = {name: _lean(field, definitions) for name, field in value.items()}
            case "prefixItems":
                lean |= {key: [_lean(item, definitions) for item in value], "items": {}}
            case "items" | "additionalProperties" if isinstance(value, dict):
                lean[key] = _lean(value, definitions)
            case "description":
                lean[key] = " ".join(value.split())
            case "default" if value in (None, "", [], {}):
                pass
            case _ if key not in ("title", "$defs", "additionalProperties"):
                lean[key] = value
    return lean

"""Lists the public surface of the Studybot in hand, as the members of each of its parts.

A member that a caller must give ends in `REQUIRED`. Nested fields are joined by dots.
"""

import inspect
import json
import re
import tomllib
from importlib.util import find_spec
from pathlib import Path

import typer
from pydantic import BaseModel

import studybot
from tests.programs import eventually
from tests.releases.installation import printed_json, served
from tests.releases.internals import (
    EVENT_TYPES,
    AnswerAttention,
    BenchReport,
    BertReading,
    DoctorReport,
    Settings,
    app,
)

REQUIRED = " (required)"
QUESTION, UNANSWERABLE = "When does the sluice open?", "Who won the 1998 World Cup?"


def python_names():
    parts = {"studybot": sorted(studybot.__all__)}
    for name in studybot.__all__:
        exported = getattr(studybot, name)
        if not inspect.isclass(exported):
            continue
        if issubclass(exported, BaseModel):
            properties = inspect.getmembers_static(exported, lambda member: isinstance(member, property))
            parts[name] = _model_fields(exported) + [n for n, _ in properties if not hasattr(BaseModel, n)]
    for name, method in inspect.getmembers(studybot.Assistant, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            parts[f"Assistant.{name}"] = [*_parameters(method)]
    error = studybot.StudybotError("A problem.", "A remedy.")
    return parts | {"StudybotError": [name for name in ("problem", "remedy") if hasattr(error, name)]}


def commands():
    def described(name, command):
        yield name, [*_arguments_and_flags(command)]
        for word, subcommand in getattr(command, "commands", {}).items():
            yield from described(f"{name} {word}", subcommand)

    return dict(described("studybot", typer.main.get_command(app)))


def settings():
    return {"settings": _model_fields(Settings)}


def packaging():
    project = tomllib.loads((Path(studybot.__file__).parent.parent / "pyproject.toml").read_text())["project"]
    modules = ("__main__", "decoder.timing", "training.picker", "training.large")
    return {
        "extras": [*project["optional-dependencies"]],
        "scripts": [*project["scripts"]],
        "python -m": [f"studybot.{name}" for name in modules if _is_runnable(f"studybot.{name}")],
    }


def command_json():
    """Needs a restored installation, as does `http_api`."""
    Path("mills.txt").write_text("A tide mill grinds corn on the ebb.")
    Path("pairs.tsv").write_text("".join(f"number {n}\tNummer {n}\n" for n in range(40)))
    # A wrong key, so that the report has a failure to show.
    Path("questions.jsonl").write_text(
        json.dumps({"question": QUESTION, "answer": "At noon", "kind": "KIND"})
    )
    runs = {
        "status": [],
        "index": [],
        "add": ["mills.txt"],
        "extract": ["course/lecture.vtt"],
        "search": [QUESTION],
        "ask": [QUESTION, "--strictness", 0],
        "eval": ["questions.jsonl"],
        "cards": [],
        "progress": [],
        "keys create": [],
        "keys list": [],
        "lab attention": ["The sluice opens."],
        "lab sample": [],
        "lab cache": [],
        "lab transformer": ["--steps", 1, "--pairs", "pairs.tsv"],
    }
    parts = {name: _fields_of(printed_json(*name.split(), *rest)) for name, rest in runs.items()}
    parts["ask, declining"] = _fields_of(printed_json("ask", UNANSWERABLE, "--strictness", 1))
    # To run, these would take minutes or a real model.
    declared = {
        "bench": BenchReport,
        "lab bert": BertReading,
        "lab attention --answer": AnswerAttention,
        "doctor": DoctorReport,
    }
    return parts | {name: _declared_fields(model) for name, model in declared.items()}


def http_api():
    with served("--strictness", "0") as http:
        parts = dict(_documented_routes(http.get("/openapi.json").json()))
        for route in ("/", "/widget.js", "/docs", "/openapi.json", "/report", "/report.csv"):
            reply = http.get(route)
            parts[f"GET {route} gives"] = [
                f"{reply.status_code} {reply.headers['content-type'].split(';')[0]}"
            ]
        widget = http.get("/widget.js").text
        options = re.findall(r"\b(?:options|dataset)\.(\w+)", widget)
        options += re.findall(r'"(\w+)" in \w+\.dataset', widget)
        parts["widget attributes"] = sorted({f"data-{name}" for name in options})
        eventually(lambda: http.get("/readyz").is_success)
        parts |= _undeclared_replies(http)
        metrics = http.get("/metrics").text
    parts["metrics"] = re.findall(r"^# TYPE (studybot_\w+(?<!_created) \w+)", metrics, re.MULTILINE)
    labelled = re.findall(r"^(studybot_\w+(?<!_created))\{(.*)\}", metrics, re.MULTILINE)
    parts["metrics' labels"] = sorted(
        {f"{name} {label}" for name, labels in labelled for label in re.findall(r'(\w+)="', labels)}
    )
    return parts


def _undeclared_replies(http):
    """What the OpenAPI schema leaves open."""
    stream = http.post("/v1/ask", json={"question": QUESTION, "stream": True})
    parts = {
        f"event {name}": _fields_of(json.loads(data))
        for name, data in re.findall(r"^event: (.*)\ndata: (.*)", stream.text, re.MULTILINE)
    }
    parts["event error"] = _declared_fields(EVENT_TYPES["error"])
    parts["POST /v1/ask headers"] = [name for name in stream.headers if name.startswith("x-studybot-")]
    parts["GET /v1/models reply"] = _fields_of(http.get("/v1/models").json())
    chat = {"messages": [{"role": "user", "content": QUESTION}]}
    parts["POST /v1/chat/completions reply"] = _fields_of(http.post("/v1/chat/completions", json=chat).json())
    chunks = http.post("/v1/chat/completions", json=chat | {"stream": True}).text
    parts["POST /v1/chat/completions chunks"] = _fields_of(
        [json.loads(data) for data in re.findall(r"^data: (\{.*)", chunks, re.MULTILINE)]
    )
    parts["error reply"] = _fields_of(http.post("/v1/ask", json={}).json())
    return parts


def _documented_routes(openapi):
    def json_fields(body, is_request):
        schema = body.get("content", {}).get("application/json", {}).get("schema", {})
        return [*dict.fromkeys(_schema_fields(schema, openapi["components"]["schemas"], is_request))]

    for path, operations in openapi["paths"].items():
        for method, operation in operations.items():
            route, body = f"{method.upper()} {path}", operation.get("requestBody", {})
            parameters = operation.get("parameters", [])
            members = [f"{p['in']} {p['name']}{REQUIRED * p['required']}" for p in parameters]
            if body:
                members.append(f"body{REQUIRED * body.get('required', False)}")
            yield route, members + json_fields(body, is_request=True)
            status = min(operation["responses"])
            yield f"{route} {status}", json_fields(operation["responses"][status], is_request=False)


def _declared_fields(model):
    schema = model.model_json_schema(mode="serialization")
    return [*_schema_fields(schema, schema.get("$defs", {}), is_request=False)]


def _schema_fields(schema, definitions, is_request, prefix="", within=()):
    if "$ref" in schema:
        if schema["$ref"] in within:  # a tree, whose fields are listed already
            return
        within = *within, schema["$ref"]
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    for inner in (*schema.get("anyOf", []), schema.get("items"), schema.get("additionalProperties")):
        if isinstance(inner, dict):
            yield from _schema_fields(inner, definitions, is_request, prefix, within)
    for value in schema.get("enum", []):
        yield f"{prefix.rstrip('.')} = {value}"
    for name, inner in schema.get("properties", {}).items():
        yield prefix + name + REQUIRED * (is_request and name in schema.get("required", []))
        yield from _schema_fields(inner, definitions, is_request, f"{prefix}{name}.", within)


def _fields_of(value):
    def paths(value, prefix):
        if isinstance(value, list):
            for item in value:
                yield from paths(item, prefix)
        elif isinstance(value, dict):
            for name, inner in value.items():
                yield prefix + name
                if name != "location":  # whose fields depend on the passage that the models chose
                    yield from paths(inner, f"{prefix}{name}.")

    return sorted({*paths(value, "")})


def _model_fields(model):
    return [name + REQUIRED * field.is_required() for name, field in model.model_fields.items()]


def _parameters(method):
    """One that can be given in two ways is two members, since either way may be in use."""
    _, *parameters = inspect.signature(method).parameters.values()
    for position, parameter in enumerate(parameters, start=1):
        name, kind, required = (
            parameter.name,
            parameter.kind,
            REQUIRED * (parameter.default is parameter.empty),
        )
        if kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"any {kind.description}"
        if kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            yield f"{name} at position {position}{required}"
        if kind in (parameter.KEYWORD_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            yield f"{name} by keyword{required}"


def _arguments_and_flags(command):
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    for parameter in command.params:
        if parameter in arguments:
            spellings = [f"{parameter.name} at position {arguments.index(parameter) + 1}"]
        else:
            value = "" if parameter.is_flag else " VALUE"
            spellings = [flag + value for flag in (*parameter.opts, *parameter.secondary_opts)]
        for spelling in spellings:
            yield spelling + REQUIRED * parameter.required
            if parameter.multiple or parameter.nargs == -1:
                yield f"{spelling}, repeated"


def _is_runnable(module):
    spec = find_spec(module)
    if spec and spec.submodule_search_locations:
        return _is_runnable(f"{module}.__main__")
    return spec and (
        module.endswith("__main__") or '__name__ == "__main__"' in spec.loader.get_source(module)
    )

"""Holds the server's real answers to docs/openapi.yaml."""

import jsonschema
import yaml

from support.binary import ROOT

SPEC = yaml.safe_load((ROOT / "docs" / "openapi.yaml").read_text())


def _validate(value, schema):
    jsonschema.Draft202012Validator(schema | {"components": SPEC["components"]}).validate(value)


def _response(method, path, status):
    responses = SPEC["components"]["responses"]
    operation = SPEC["paths"].get(path, {}).get(method.lower())
    if operation is None:
        assert status == (405 if path in SPEC["paths"] else 404)
        return responses["BadRequest"]
    response = operation["responses"][str(status)]
    return responses[response["$ref"].rsplit("/", 1)[1]] if "$ref" in response else response


def validate(method, target, answer):
    response = _response(method, target.partition("?")[0], answer.status)
    for name, header in response.get("headers", {}).items():
        _validate(answer.headers[name], header["schema"])
    media_type = answer.headers.get_content_type()
    body = answer.json if media_type == "application/json" else answer.text
    _validate(body, response["content"][media_type]["schema"])

"""Writes Terraform code. A configuration is a dict of file names and their text."""

import json
import textwrap


class Expression(str):
    """Written as it is, where a plain string would be quoted."""


def assignments(**attributes):
    return [
        f"{name} = {value if isinstance(value, Expression) else json.dumps(value)}"
        for name, value in attributes.items()
        if value is not None
    ]


def block(header, /, *nested, **attributes):
    """Attributes and nested blocks that are None are left out."""
    lines = assignments(**attributes) + [each for each in nested if each]
    return f"{header} {{\n" + textwrap.indent("\n".join(lines), "  ") + "\n}"


def resource(kind, label, /, *nested, **attributes):
    return block(f'resource "{kind}" "{label}"', *nested, **attributes)


def variable(name, kind="number", **attributes):
    return block(f'variable "{name}"', type=Expression(kind), **attributes)


def source(*blocks):
    return "\n\n".join(blocks) + "\n"


def configuration(*blocks, values=None, modules=None):
    files = {"main.tf": source(*blocks)}
    if values:
        files["terraform.tfvars"] = source(*assignments(**values))
    return files | {f"modules/{name}/main.tf": text for name, text in (modules or {}).items()}


def on_aws(*blocks, **options):
    provider = block('provider "aws"', region="us-east-1", skip_metadata_api_check=True)
    return configuration(provider, *blocks, **options)

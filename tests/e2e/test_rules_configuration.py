"""Finding the size in the code, where ignore_changes keeps it out of the plan."""

import json

import pytest
from support.binary import check
from support.plans import cases, change, create, delete, eks, finding, plan, rules

FIELDS = ["min_size", "desired_size", "max_size"]
VARIABLES = [f"var.{field}" for field in FIELDS]
EACH = [f"each.value.{field}" for field in FIELDS]


def expression(value):
    if not isinstance(value, str):
        return {"constant_value": value}
    return {"references": value.split() + (["each.value"] if "each.value." in value else [])}


def module(*settings, **more):
    scaling = [dict(zip(FIELDS, map(expression, settings)))]
    resource = {"address": "aws_eks_node_group.general", "type": "aws_eks_node_group"}
    return {"resources": [resource | {"expressions": {"scaling_config": scaling}} | more]}


def calling(inner, inputs, **more):
    expressions = {name: expression(value) for name, value in inputs.items()}
    return {"module_calls": {"pool": {"expressions": expressions, "module": inner} | more}}


def configured(root, variables=(), after="3/6/9", address="aws_eks_node_group.general", **more):
    return plan(
        change(eks("3/6/9"), eks(after), address=address),
        configuration={"root_module": root},
        variables={name: {"value": value} for name, value in dict(variables).items()},
        **more,
    )


def values(*numbers):
    return dict(zip(FIELDS, numbers))


IN_MODULE = {"address": "module.pool.aws_eks_node_group.general"}
FOR_EACH = {"for_each_expression": expression("var.groups")}
DEFAULTS = {"variables": {name: {"default": n} for name, n in values(3, 6, 20).items()}}

FOLLOWING = {
    "literals as planned": (configured(module(3, 6, 9)), ""),
    "literal": (configured(module(5, 6, 9)), "bounds-ignored"),
    "literals at one factor": (configured(module(1, 2, 3)), "bounds-ignored desired-ignored"),
    "variable": (configured(module(*VARIABLES), values(3, 6, 20)), "bounds-ignored"),
    "variable from -var": (configured(module(*VARIABLES), values(3, "8", 9)), "desired-ignored"),
    "one factor": (configured(module(*VARIABLES), values(1, 2, 3)), ""),
    "one factor, autoscaled since": (configured(module(*VARIABLES), values(1, 1, 3)), ""),
    "bounds doubled": (configured(module(*VARIABLES), values(6, 6, 18)), "bounds-ignored"),
    "a name that says nothing": (configured(module("var.admin", 6, 9), {"admin": 5}), ""),
    "camel case": (configured(module("var.nodesMin", 6, 9), {"nodesMin": 5}), "bounds-ignored"),
    "two references": (configured(module("var.min var.x", 6, 9), {"min": 5, "x": 1}), ""),
    "local": (configured(module("local.min", 6, 9)), ""),
    "object": (configured(module("var.a.min var.a", 6, 9), {"a": {"min": 5}}), "bounds-ignored"),
    "module input": (
        configured(calling(module(*VARIABLES), values(3, 6, 20)), **IN_MODULE),
        "bounds-ignored",
    ),
    "module default": (
        configured(calling(module(*VARIABLES) | DEFAULTS, {}), **IN_MODULE),
        "bounds-ignored",
    ),
    "module input over its default": (
        configured(calling(module(*VARIABLES) | DEFAULTS, {"max_size": 9}), **IN_MODULE),
        "",
    ),
    "for_each on the resource": (
        configured(
            module(*EACH, **FOR_EACH),
            {"groups": {"a.b": values(3, 8, 9), "c": values(1, 1, 1)}},
            address='aws_eks_node_group.general["a.b"]',
        ),
        "desired-ignored",
    ),
    "for_each on the module": (
        configured(
            calling(module(*VARIABLES), values(*EACH), **FOR_EACH),
            {"groups": {"a": values(3, 6, 20)}},
            address='module.pool["a"].aws_eks_node_group.general',
        ),
        "bounds-ignored",
    ),
    "past the cap": (
        configured(module(*VARIABLES), {"a": list(range(99_999))} | values(3, 6, 20)),
        "bounds-ignored",
    ),
    "inside what is past the cap": (
        configured(module("var.a.min var.a", 6, 9), {"a": {"x": list(range(99_999)), "min": 5}}),
        "",
    ),
    "drift explains it": (
        configured(module(3, 4, 9), drift=[change(eks("3/4/9"), eks("3/6/9"))]),
        "",
    ),
    "the next replacement would fail": (
        configured(module(5, 3, 9), after="5/6/9"),
        "replacement-would-fail desired-resent desired-ignored",
    ),
    "it would have failed before, too": (configured(module(3, 1, 9)), "desired-ignored"),
    "a changed bound shows the guess wrong": (
        configured(module(*VARIABLES), values(2, 2, 9), after="5/6/9"),
        "desired-resent",
    ),
}


@pytest.mark.parametrize("case", **cases(FOLLOWING))
def test_findings(case):
    document, expected = case
    assert rules(check(document), notes=True) == expected


@pytest.mark.parametrize("name, is_guess", [("literal", False), ("variable", True)])
def test_only_a_guess_is_worded_as_likely(name, is_guess):
    assert ("likely" in finding(FOLLOWING[name][0], "bounds-ignored")["message"]) == is_guess


def test_a_sensitive_size_is_not_shown_when_its_group_is_destroyed():
    root = module("var.min", 6, 9) | {"variables": {"min": {"sensitive": True}}}
    report = check(plan(delete(eks("4711/5000/6000")), configuration={"root_module": root}))
    assert report["groups"][0]["before"] == {"min": None, "desired": 5000, "max": 6000}


@pytest.mark.parametrize("provider, expected", [("aws-beta", "name-collision"), ("aws.west", "")])
def test_an_alias_tells_clusters_apart_where_the_place_is_unknown(provider, expected):
    entries = [create(eks("1/1/1") | {"region": None}, label=label) for label in "ab"]
    resources = [
        {"address": entry["address"], "type": entry["type"], "provider_config_key": key}
        for entry, key in zip(entries, ["aws", provider])
    ]
    document = plan(*entries, configuration={"root_module": {"resources": resources}})
    assert rules(check(document)) == expected


def test_a_size_from_a_sensitive_variable_is_not_shown():
    root = module(3, "var.desired", 9) | {"variables": {"desired": {"sensitive": True}}}
    report = check(configured(root, {"desired": 4711}))
    assert rules(report, notes=True) == "desired-ignored"
    assert "4711" not in json.dumps(report)

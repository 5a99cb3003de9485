"""What a scenario is, and the steps of its history. A step is called with the stage."""

import json
from dataclasses import dataclass

from acceptance.providers import NIL_UUID


@dataclass(frozen=True)
class Scenario:
    """`verdict` and `rules` are model-labelled, from the rules' definitions.

    `rules` has every error and warning but stale-plan, which depends on the clock, and the
    notes that the scenario is about.
    """

    verdict: str
    name: str
    rules: list
    history: list
    config: dict
    flags: tuple = ()
    program: str = "terraform"


def passes(*fields, **options):
    return Scenario("pass", *fields, **options)


def fails(*fields, **options):
    return Scenario("fail", *fields, **options)


def deploy(config):
    return lambda stage: stage.deploy(config)


def resize(*sizes, group="general"):
    return lambda stage: stage.cloud.resize(group, sizes)


def command(*arguments):
    return lambda stage: stage.terraform.run(*arguments)


def refuse_deletes(refuses):
    return lambda stage: setattr(stage.cloud.eks, "refuses_deletes", refuses)


def apply(config):
    def step(stage):
        stage.terraform.write(config)
        stage.terraform.run("apply", "-auto-approve")

    return step


def failed_apply(config):
    def step(stage):
        stage.terraform.write(config)
        if stage.terraform.run("apply", "-auto-approve", may_fail=True).returncode == 0:
            raise RuntimeError("the apply was meant to fail")

    return step


def overlaid(base, extra):
    """Merges objects by key and lists by position."""
    if isinstance(base, dict) and isinstance(extra, dict):
        return base | {key: overlaid(base.get(key), value) for key, value in extra.items()}
    if isinstance(base, list) and isinstance(extra, list) and len(base) == len(extra):
        return list(map(overlaid, base, extra))
    return extra


def pretend_deployed(config, **computed):
    """Builds a state from the provider's own create plan, for a cloud that has no stand-in.

    `computed` has, by resource type, the attributes that the cloud would have filled in.
    """

    def as_stored(planned):
        attributes = overlaid(planned["values"], computed[planned["type"]])
        return {
            "mode": "managed",
            "type": planned["type"],
            "name": planned["name"],
            "provider": f'provider["{planned["provider_name"]}"]',
            "instances": [{"schema_version": planned["schema_version"], "attributes": attributes}],
        }

    def step(stage):
        stage.terraform.write(config)
        plan = json.loads(stage.terraform.plan())
        state = {
            "version": 4,
            "terraform_version": plan["terraform_version"],
            "serial": 1,
            "lineage": NIL_UUID,
            "resources": list(map(as_stored, plan["planned_values"]["root_module"]["resources"])),
        }
        stage.terraform.state_file.write_text(json.dumps(state))

    return step

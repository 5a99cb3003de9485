"""deploy/terraform, planned by Terraform with terraform_data in place of the tfe provider.

That runs every variable, validation and expression. The provider's own checks do not run.
"""

import json
import re
import shutil
import subprocess

import pytest

from support.binary import ROOT

MODULE = ROOT / "deploy" / "terraform"
KEY = "the-hmac-key"
REQUIRED = {"organization": "acme", "server_url": "https://gate.example.com"}

# From the provider's documentation: (required, optional).
ARGUMENTS = {
    "tfe_organization_run_task": (
        {"name", "url"},
        {"category", "description", "enabled", "organization"}
        | {"hmac_key", "hmac_key_wo", "hmac_key_wo_version"},
    ),
    "tfe_workspace_run_task": ({"enforcement_level", "task_id", "workspace_id"}, {"stages"}),
}


def terraform(directory, *arguments, hmac_key=KEY):
    command = [shutil.which("terraform"), f"-chdir={directory}", *arguments]
    env = {"HOME": str(directory), "CHECKPOINT_DISABLE": "1", "TF_VAR_hmac_key": hmac_key}
    return subprocess.run(command, env=env, input="", capture_output=True, text=True, timeout=120)


def without_provider(source):
    """Each resource's arguments become the input of a terraform_data named after its type."""
    source = re.sub(
        r'resource "(\w+)" "this" \{\n(  for_each = [^\n]*\n)?(.*?)\n\}',
        r'resource "terraform_data" "\1" {\n\2input = {\n\3\n}\n}',
        source,
        flags=re.DOTALL,
    )
    source = re.sub(r"(tfe_\w+)\.this\b", r"terraform_data.\1", source)
    return re.sub(r"(?m)^(\s*\w+_wo\s*= )(.*)$", r"\1ephemeralasnull(\2)", source)


@pytest.fixture
def plan(tmp_path):
    for name in "main.tf", "variables.tf", "outputs.tf":
        (tmp_path / name).write_text(without_provider((MODULE / name).read_text()))

    def run(hmac_key=KEY, **variables):
        (tmp_path / "terraform.tfvars.json").write_text(json.dumps(REQUIRED | variables))
        done = terraform(tmp_path, "plan", "-no-color", "-out=saved", hmac_key=hmac_key)
        if done.returncode != 0:
            raise ValueError(" ".join(done.stderr.split()))
        shown = terraform(tmp_path, "show", "-json", "saved")
        return json.loads(shown.stdout)

    return run


def changes(planned, kind):
    entries = planned["resource_changes"]
    return {entry.get("index"): entry["change"] for entry in entries if entry["name"] == kind}


def inputs(planned, kind):
    return {index: change["after"]["input"] for index, change in changes(planned, kind).items()}


def test_is_formatted():
    done = terraform(MODULE, "fmt", "-check", "-diff")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("kind", ARGUMENTS)
def test_sets_only_documented_arguments(plan, kind):
    [change] = changes(plan(workspaces={"prod": {"id": "ws-1"}}), kind).values()
    used = set(change["after"]["input"]) | set(change["after_unknown"]["input"])
    required, optional = ARGUMENTS[kind]
    assert required <= used <= required | optional


@pytest.mark.parametrize("url", ["https://gate.example.com", "https://gate.example.com/"])
def test_registers_the_route(plan, url):
    [task] = inputs(plan(server_url=url), "tfe_organization_run_task").values()
    assert task["url"] == "https://gate.example.com/v1/run-task"
    assert (task["organization"], task["name"], task["enabled"]) == ("acme", "nodebounds", True)


def test_the_key_is_sent_and_not_stored(plan):
    planned = plan(hmac_key_version=2)
    [task] = changes(planned, "tfe_organization_run_task").values()
    assert task["after_sensitive"]["input"] == {"hmac_key_wo": True}
    assert task["after"]["input"]["hmac_key_wo_version"] == 2
    assert KEY not in json.dumps(planned)


@pytest.mark.parametrize(
    "variables, levels",
    [
        ({}, {"plain": "advisory", "soft": "advisory", "hard": "mandatory"}),
        (
            {"enforcement_level": "mandatory"},
            {"plain": "mandatory", "soft": "advisory", "hard": "mandatory"},
        ),
    ],
)
def test_attaches_each_workspace_at_both_stages(plan, variables, levels):
    workspaces = {
        "plain": {"id": "ws-plain"},
        "soft": {"id": "ws-soft", "enforcement_level": "advisory"},
        "hard": {"id": "ws-hard", "enforcement_level": "mandatory"},
    }
    stages = ["post_plan", "pre_apply"]
    assert inputs(plan(workspaces=workspaces, **variables), "tfe_workspace_run_task") == {
        name: {"workspace_id": f"ws-{name}", "enforcement_level": level, "stages": stages}
        for name, level in levels.items()
    }


@pytest.mark.parametrize(
    "variables, message",
    [
        ({"server_url": "http://gate.example.com"}, "must start with https://"),
        ({"server_url": "https://gate.example.com/v1/run-task"}, "leave out /v1/run-task"),
        ({"hmac_key": ""}, "must not be empty"),
        ({"hmac_key": KEY + "\n"}, "trimspace"),
        ({"name": "node bounds"}, "only letters"),
        ({"enforcement_level": "strict"}, "advisory or mandatory"),
        ({"workspaces": {"prod": {"id": "prod"}}}, "starts with ws-"),
        ({"workspaces": {"prod": {"id": "ws-1", "enforcement_level": "x"}}}, "advisory or"),
    ],
)
def test_refuses_a_wrong_variable(plan, variables, message):
    with pytest.raises(ValueError, match=message) as refusal:
        plan(**variables)
    assert KEY not in str(refusal.value)

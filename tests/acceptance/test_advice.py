"""The advice in a refusal, followed to the letter, unblocks the plan."""

import re
import subprocess

import pytest

from acceptance import sandbox
from acceptance.scenarios import ALL
from support.binary import check

# Debian's aws ignores the AWS_ENDPOINT_URL variables.
AWS_WRAPPER = """#!/bin/sh
exec /usr/bin/aws --endpoint-url "$AWS_ENDPOINT_URL_EKS" "$@"
"""

# Code in a finding's fix is indented by two spaces.
COMMAND = re.compile(r"^  (aws .+)$", re.M)
SETTING = re.compile(r"^  (?:lifecycle \{ )?(\w+) = (.+?)(?: \})?$", re.M)
BLOCK = re.compile(r"^  \w[^\n]* \{\n.*?^  \}$", re.M | re.S)


@pytest.fixture
def paste(stage, tmp_path):
    """Runs a line in a shell whose `aws` is the real one, pointed at the stand-in."""
    wrapper = tmp_path / "aws"
    wrapper.write_text(AWS_WRAPPER)
    wrapper.chmod(0o755)
    env = sandbox.environment(tmp_path, **stage.cloud.environment, PATH=f"{tmp_path}:/usr/bin:/bin")
    return lambda line: subprocess.run(["sh", "-ec", line], env=env, check=True, timeout=120)


def the_error(report):
    (error,) = [finding for finding in report["findings"] if finding["severity"] == "error"]
    return error


def assert_unblocked(stage, sizes):
    report = check(stage.terraform.plan())
    assert report["verdict"] == "pass", report["findings"]
    assert stage.terraform.apply_saved() == {}
    assert sorted(stage.cloud.sizes().values()) == sizes


@pytest.mark.parametrize(
    "name, sizes",
    [
        ("ignored-min-above-live", [(7, 7, 18)]),
        ("ignored-min-above-live-max", [(12, 12, 18)]),
        ("ignored-max-below-live", [(3, 7, 7)]),
        ("bluegreen-switch-to-parked", [(0, 6, 9), (3, 6, 9)]),
    ],
)
def test_running_the_printed_command(stage, paste, name, sizes):
    paste(the_error(check(stage.play(ALL[name])))["command"])

    assert_unblocked(stage, sizes)


def test_setting_the_bounds_first_leaves_nothing_to_go_stale(stage, paste, live_server):
    plan = stage.play(ALL["ignored-bounds-contain-live"])
    stage.cloud.resize("general", (3, 9, 9))
    (command,) = COMMAND.findall(the_error(live_server.check(plan).json)["fix"])

    paste(command)
    plan = stage.terraform.plan()
    stage.cloud.resize("general", (2, 11, 12))

    assert live_server.check(plan).status == 200
    assert stage.terraform.apply_saved() == {}
    assert stage.cloud.sizes() == {"general": (2, 11, 12)}


@pytest.mark.parametrize(
    "name, sizes",
    [
        ("revert-12-to-3", [(1, 12, 20)]),
        ("oob-scaled-to-zero", [(0, 0, 9)]),
        ("create-min-above-max", [(6, 6, 6)]),
        ("replace-latent-invalid-desired", [(5, 12, 20)]),
        ("replace-with-smaller-instances", [(1, 24, 24)]),
        ("asg-max-below-live-ignored", [(1, 12, 12)]),
    ],
)
def test_setting_the_printed_lines(stage, name, sizes):
    fix = the_error(check(stage.play(ALL[name])))["fix"]
    code = ALL[name].config["main.tf"]

    for setting, value in SETTING.findall(fix):
        code, edits = re.subn(rf"\b{setting} = .+", f"{setting} = {value}", code)
        assert edits == 1, setting
    stage.terraform.write({"main.tf": code})

    assert_unblocked(stage, sizes)


@pytest.mark.parametrize(
    "name, sizes",
    [("rename-without-moved", [(1, 12, 20)]), ("deliberate-12-to-3", [(1, 3, 20)])],
)
def test_pasting_the_printed_block(stage, name, sizes):
    (block,) = BLOCK.findall(the_error(check(stage.play(ALL[name])))["fix"])

    stage.terraform.write({"pasted.tf": block.replace("WHY", "The batch jobs have moved") + "\n"})

    assert_unblocked(stage, sizes)

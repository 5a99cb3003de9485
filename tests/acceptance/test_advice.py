"""The advice in a refusal, followed to the letter, unblocks the plan."""

import subprocess

import pytest

from acceptance import sandbox
from acceptance.scenarios import ALL
from binary import check

# Debian's aws ignores the AWS_ENDPOINT_URL variables.
AWS_WRAPPER = """#!/bin/sh
exec /usr/bin/aws --endpoint-url "$AWS_ENDPOINT_URL_EKS" "$@"
"""


@pytest.fixture
def paste(stage, tmp_path):
    """Runs a line in a shell whose `aws` is the real one, pointed at the stand-in."""
    wrapper = tmp_path / "aws"
    wrapper.write_text(AWS_WRAPPER)
    wrapper.chmod(0o755)
    env = sandbox.environment(tmp_path, **stage.aws.environment, PATH=f"{tmp_path}:/usr/bin:/bin")
    return lambda line: subprocess.run(["sh", "-ec", line], env=env, check=True, timeout=120)


def the_error(plan):
    (error,) = [finding for finding in check(plan)["findings"] if finding["severity"] == "error"]
    return error


@pytest.mark.parametrize(
    "name, sizes",
    [
        ("ignored-min-above-live", {"general": (7, 7, 18)}),
        ("ignored-min-above-live-max", {"general": (12, 12, 18)}),
        ("ignored-max-below-live", {"general": (3, 7, 7)}),
        ("bluegreen-switch-to-parked", {"blue": (0, 6, 9), "green": (3, 6, 9)}),
    ],
)
def test_the_printed_command_leads_to_a_clean_apply(stage, paste, name, sizes):
    paste(the_error(stage.play(ALL[name]))["command"])

    assert check(stage.terraform.plan())["verdict"] == "pass"
    assert stage.terraform.apply_saved() == {}
    assert stage.aws.sizes() == sizes

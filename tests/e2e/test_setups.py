"""Settings other than sizes: the outcome, the line to change, and user data that stays unseen."""

import base64

import pytest
from support.binary import check, run
from support.plans import create, eks, encode, keep, plan

USER_DATA = base64.b64encode(b"#!/bin/sh\nexport TOKEN=hunter2\n").decode()
TEMPLATE = {"type": "aws_launch_template", "name": "nodes", "user_data": USER_DATA}
PLAN = plan(
    keep(TEMPLATE),
    create(
        eks(
            "1/2/3",
            machine="m7g.large",
            ami_type="AL2023_x86_64_STANDARD",
            disk_size=50,
            launch_template=[{"name": "nodes", "version": "$Latest"}],
        )
    ),
)
CODE = """resource "aws_eks_node_group" "general" {
  ami_type  = "AL2023_x86_64_STANDARD"
  disk_size = 50
}
resource "aws_launch_template" "nodes" {
  user_data = base64encode("#!/bin/sh\\nexport TOKEN=hunter2\\n")
}
"""


def test_all_that_is_wrong_is_said_at_once_with_its_line(tmp_path):
    (tmp_path / "main.tf").write_text(CODE)
    report = check(PLAN, "--source", tmp_path)
    errors = [each for each in report["findings"] if each["severity"] == "error"]
    assert {each["rule"]: each["location"]["line"] for each in errors} == {
        "launch-template-conflict": 3,
        "image-mismatch": 2,
        "nodes-cannot-join": 6,
    }
    assert report["groups"][0]["outcome"] == "rejected"


@pytest.mark.parametrize("name", ["text", "markdown", "json", "sarif", "github", "junit"])
def test_user_data_is_in_no_report(name, tmp_path):
    (tmp_path / "main.tf").write_text(CODE)
    done = run("check", "--format", name, "--source", tmp_path, "-", stdin=encode(PLAN))
    output = (done.stdout + done.stderr).decode()
    assert "nodes-cannot-join" in output
    assert "hunter2" not in output and USER_DATA[:12] not in output

"""From a refused plan, through `nodebounds prepare`, to a clean apply."""

import json
import re
import subprocess

import pytest

from acceptance import sandbox
from acceptance.scenarios import ALL
from support.binary import BINARY, ROOT, check, run


def prepare(stage, plan, *flags):
    source = stage.terraform.directory / "saved.tfplan"
    done = run("prepare", "-", "--source", source, *flags, stdin=plan, env=stage.cloud.environment)
    return done.returncode, (done.stdout + done.stderr).decode()


def aws(stage, home, command):
    """Debian's aws ignores the AWS_ENDPOINT_URL variables."""
    env = sandbox.environment(home, **stage.cloud.environment)
    program = ["/usr/bin/aws", "--endpoint-url", env["AWS_ENDPOINT_URL_EKS"]]
    subprocess.run([*program, *command.split()[1:]], env=env, check=True, timeout=120)


@pytest.mark.parametrize(
    "name, sizes",
    [
        ("ignored-min-above-live-max", [(12, 12, 18)]),
        ("handover-to-three-zones", [(0, 14, 20), *[(1, 5, 20)] * 3]),
    ],
)
def test_a_refused_plan_goes_through(stage, name, sizes):
    plan = stage.play(ALL[name])
    assert check(plan)["verdict"] == "fail"
    assert (prepare(stage, plan)[0], stage.cloud.calls) == (1, [])

    status, output = prepare(stage, plan, "--yes")

    assert status == 0, output
    assert check(stage.terraform.plan())["verdict"] == "pass"
    assert stage.terraform.apply_saved() == {}
    assert sorted(stage.cloud.sizes().values()) == sizes


def test_the_request_is_that_of_the_aws_command_and_the_undo_works(stage, tmp_path):
    plan = stage.play(ALL["ignored-min-above-live"])
    report = check(plan, "--source", stage.terraform.directory / "saved.tfplan")
    [finding] = [each for each in report["findings"] if each["severity"] == "error"]
    requests = []

    def record(method, target, body):
        if method != "GET":
            requests.append((method, target, json.loads(body)))
        return stage.cloud.eks.answer(method, target, body)

    with sandbox.json_api(record) as port, pytest.MonkeyPatch.context() as patch:
        patch.setitem(stage.cloud.environment, "AWS_ENDPOINT_URL_EKS", f"http://127.0.0.1:{port}")
        [undo] = re.findall(r"(?m)^  (aws .*)", prepare(stage, plan, "--yes")[1])
        aws(stage, tmp_path, undo)
        assert stage.cloud.sizes() == {"general": (3, 6, 9)}
        aws(stage, tmp_path, finding["command"])

    assert [len(body.pop("clientRequestToken")) for *_, body in requests] == [36] * 3
    assert requests[0] == requests[2]


def test_the_job_in_the_manual_raises_a_minimum(stage, tmp_path):
    stage.play(ALL["ignored-min-above-live"])
    (stage.terraform.directory / "saved.tfplan").rename(stage.terraform.directory / "tfplan")
    [job] = re.findall(r"(?s)## In CI\n.*?```sh\n(.*?)```", (ROOT / "docs/prepare.md").read_text())
    env = stage.env | stage.cloud.environment | {"PATH": f"{BINARY.parent}:{stage.env['PATH']}"}

    # Without --live-role, since the stand-in has one account and checks no permission.
    script = re.sub(r" --live-role \S+", "", job)
    subprocess.run(["sh", "-c", script], cwd=stage.terraform.directory, env=env, check=True)

    assert stage.cloud.sizes() == {"general": (7, 12, 18)}

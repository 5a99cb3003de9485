"""A real Terragrunt plans several units with the commands that the manual gives."""

import re
import subprocess

from acceptance import sandbox
from acceptance.scenarios.eks_configs import owned
from acceptance.scenarios.hcl import Expression, block, source, variable
from support.binary import BINARY, ROOT

PAGE = (ROOT / "docs/fleets.md").read_text()
BY_FOLDER, BY_STREAM = re.findall(r"(?ms)^```sh\n((?:rm|terragrunt) .*?)^```$", PAGE)
[ACKNOWLEDGEMENT] = re.findall(r"(?ms)^```hcl\n(.*?)^```$", PAGE)
UNITS = {"dev": "small", "prod/eu": "general"}


def write_estate(home):
    """Every unit calls one module, whose code owns the desired size."""
    code = owned(1, 3, 20, node_group_name=Expression("var.name"))["main.tf"]
    (home / "module").mkdir()
    (home / "module/main.tf").write_text(source(code, variable("name", "string")))
    for unit, name in UNITS.items():
        (home / "live" / unit).mkdir(parents=True)
        text = source(
            block("terraform", source=str(home / "module")), f'inputs = {{ name = "{name}" }}'
        )
        (home / "live" / unit / "terragrunt.hcl").write_text(text)
    return home / "live"


def verdicts(output):
    """From the closing table."""
    return re.findall(r"(?m)^(PASS|FAIL) +(\S+) +prod ", output)


def test_a_fleet_is_checked_and_one_loss_acknowledged(stage, tmp_path):
    live = write_estate(tmp_path)
    env = stage.env | {
        "PATH": f"{BINARY.parent}:{stage.env['PATH']}:{sandbox.TOOLS}/terragrunt/bin",
        "TG_TF_PATH": "terraform",
        "TG_NON_INTERACTIVE": "true",
    }

    def shell(command, status):
        done = subprocess.run(
            ["sh", "-c", command], cwd=live, env=env, capture_output=True, text=True, timeout=600
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    stage.cloud.reset()
    shell("terragrunt run --all -- apply", 0)
    stage.cloud.resize("general", (1, 12, 20))
    plans = [f"plans/{unit}/tfplan.json" for unit in UNITS]

    assert verdicts(shell(BY_FOLDER, 1)) == list(zip(["PASS", "FAIL"], plans))
    streamed = verdicts(shell(BY_STREAM, 1))
    assert [name for _, name in streamed] == ["-#1", "-#2"]
    assert sorted(verdict for verdict, _ in streamed) == ["FAIL", "PASS"]

    (tmp_path / "policy").write_text('{"workspaces": [{"name": "prod/*", "fail_on": "never"}]}')
    shell(f"{BY_FOLDER.splitlines()[-1]} --policy {tmp_path}/policy", 0)

    with (live / "prod/eu/terragrunt.hcl").open("a") as unit:
        unit.write(ACKNOWLEDGEMENT)
    assert verdicts(shell(BY_FOLDER, 0)) == list(zip(["PASS", "PASS"], plans))

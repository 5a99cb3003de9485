"""The GitHub Actions workflow, read but not run."""

import re
import subprocess

import yaml

from binary import ROOT

WORKFLOW = ROOT / ".github" / "workflows" / "ci.yml"


def test_passes_actionlint():
    done = subprocess.run(["actionlint", WORKFLOW], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_calls_only_targets_that_exist():
    called = yaml.safe_load(WORKFLOW.read_text())["jobs"]["make"]["strategy"]["matrix"]["target"]
    listed = subprocess.check_output(["make", "-s", "-C", ROOT, "help"], text=True)
    assert called
    assert set(called) <= set(re.findall(r"(?m)^\S+", listed))

"""Runs the real Terraform or OpenTofu in a directory."""

import json
import subprocess


class Terraform:
    def __init__(self, program, directory, env):
        self.program = program
        self.directory = directory
        self.state_file = directory / "terraform.tfstate"
        self._env = env | {"TF_INPUT": "0", "TF_CLI_ARGS": "-no-color"}

    def run(self, *arguments, may_fail=False):
        done = subprocess.run(
            [self.program, *arguments],
            cwd=self.directory,
            env=self._env,
            capture_output=True,
            timeout=600,
        )
        if done.returncode and not may_fail:
            raise RuntimeError(f"{self.program} {arguments[0]}: {done.stderr.decode()}")
        return done

    def write(self, files):
        for stale in self.directory.glob("*.tfvars"):
            stale.unlink()
        for name, text in files.items():
            path = self.directory / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        if any(name.startswith("modules/") for name in files):
            self.run("get")

    def plan(self, *flags, may_fail=False):
        """Saves a plan, and gives its JSON."""
        self.run("plan", "-out=saved.tfplan", *flags, may_fail=may_fail)
        return self.run("show", "-json", "saved.tfplan").stdout

    def apply_saved(self):
        """Applies the last plan, and gives the errors by resource address."""
        done = self.run("apply", "-json", "saved.tfplan", may_fail=True)
        events = [json.loads(line) for line in done.stdout.splitlines()]
        errors = {
            event["diagnostic"].get("address"): event["diagnostic"]["summary"]
            for event in events
            if event["type"] == "diagnostic" and event["diagnostic"]["severity"] == "error"
        }
        if bool(errors) != bool(done.returncode):
            raise RuntimeError(f"{self.program} apply: {done.stderr.decode()}")
        return errors

    def resources(self):
        """The managed resources in the state."""
        state = json.loads(self.state_file.read_text())
        return [resource for resource in state["resources"] if resource["mode"] == "managed"]

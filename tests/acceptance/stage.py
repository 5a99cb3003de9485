"""Plays a scenario up to its plan."""

import contextlib
import tempfile
from pathlib import Path

from acceptance import aws, providers, sandbox
from acceptance.terraform import Terraform

# Resources that live only in the state or the EKS model, both of which can be copied.
COPYABLE = {"aws_eks_node_group", "terraform_data"}


class Stage:
    """One scenario at a time. `terraform` and `aws` stay as the scenario left them."""

    def __init__(self, home, env, cloud=None):
        self.aws = cloud
        self.terraform = None
        self.env = env
        self._home = home
        self._deployed = {}

    def prepare(self, scenario):
        """Plays the history, and leaves the planning to the caller."""
        directory = Path(tempfile.mkdtemp(prefix=f"{scenario.name}-", dir=self._home))
        self.terraform = Terraform(scenario.program, directory, self.env)
        if self.aws:
            self.aws.reset()
        for step in scenario.history:
            step(self)
        if self.aws:
            self.aws.eks.writes.clear()

    def play(self, scenario):
        """Gives the plan's JSON."""
        self.prepare(scenario)
        self.terraform.write(scenario.config)
        return self.terraform.plan(*scenario.flags, may_fail="plan-errored" in scenario.rules)

    def deploy(self, config):
        """The first apply. Many scenarios start alike, so its result is reused."""
        key = self.terraform.program, *config.items()
        if key in self._deployed:
            state, groups = self._deployed[key]
            self.terraform.state_file.write_bytes(state)
            self.aws.eks.restore(groups)
            return
        self.terraform.write(config)
        self.terraform.run("apply", "-auto-approve")
        if {resource["type"] for resource in self.terraform.resources()} <= COPYABLE:
            self._deployed[key] = self.terraform.state_file.read_bytes(), self.aws.eks.snapshot()


@contextlib.contextmanager
def on_aws(home):
    sandbox.require_loopback_only()
    with aws.stand_in(home) as cloud, providers.for_aws(home, cloud) as env:
        yield Stage(home, env, cloud)


@contextlib.contextmanager
def offline(home):
    sandbox.require_loopback_only()
    with providers.for_offline_plans(home) as env:
        yield Stage(home, env)

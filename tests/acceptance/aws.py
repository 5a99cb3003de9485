"""AWS on loopback: our model for EKS node groups, and moto for everything else."""

import contextlib
import http.client
from typing import NamedTuple

import botocore.config
import botocore.session

from acceptance import sandbox
from acceptance.eks_model import Eks

EKS_KEYS = "minSize", "desiredSize", "maxSize"
ASG_KEYS = "MinSize", "DesiredCapacity", "MaxSize"


class Sizes(NamedTuple):
    min: int
    desired: int
    max: int


class Aws:
    def __init__(self, eks, eks_port, moto_port):
        self.eks = eks
        self._moto_port = moto_port
        self.environment = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{moto_port}",
            "AWS_ENDPOINT_URL_EKS": f"http://127.0.0.1:{eks_port}",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        self._autoscaling = botocore.session.Session().create_client(
            "autoscaling",
            "us-east-1",
            endpoint_url=self.environment["AWS_ENDPOINT_URL"],
            aws_access_key_id="test",
            aws_secret_access_key="test",
            config=botocore.config.Config(proxies={}),
        )

    def reset(self):
        self.eks.restore({})
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self._moto_port)) as moto:
            moto.request("POST", "/moto-api/reset")
            if moto.getresponse().status != 200:
                raise RuntimeError("moto did not reset")

    def sizes(self):
        """Every group of either kind, by name."""
        scaling = self._autoscaling.describe_auto_scaling_groups()["AutoScalingGroups"]
        return {
            name: Sizes(*(group["scalingConfig"][key] for key in EKS_KEYS))
            for name, group in self.eks.groups.items()
        } | {
            group["AutoScalingGroupName"]: Sizes(*(group[key] for key in ASG_KEYS))
            for group in scaling
        }

    def resize(self, prefix, sizes):
        """Does what an autoscaler or an operator would, behind Terraform's back."""
        (name,) = [name for name in self.sizes() if name.startswith(prefix)]
        if name in self.eks.groups:
            self.eks.groups[name]["scalingConfig"] = dict(zip(EKS_KEYS, sizes))
        else:
            self._autoscaling.update_auto_scaling_group(
                AutoScalingGroupName=name, **dict(zip(ASG_KEYS, sizes))
            )


@contextlib.contextmanager
def stand_in(home):
    eks, port = Eks(), sandbox.free_port()
    moto = [sandbox.PROGRAMS / "moto_server", "--host", "127.0.0.1", "--port", port]
    with sandbox.daemon(moto, port, sandbox.environment(home), home / "moto.log"):
        with sandbox.json_api(eks.answer) as eks_port:
            yield Aws(eks, eks_port, port)

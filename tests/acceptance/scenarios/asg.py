"""Scenarios with a self-managed Auto Scaling group."""

from acceptance.scenarios.hcl import Expression, block, on_aws, resource
from acceptance.scenarios.scenario import deploy, fails, passes, resize

TAGS = {
    "Team": "platform",
    "kubernetes.io/cluster/prod": "owned",
    "k8s.io/cluster-autoscaler/enabled": "true",
}


def workers(low, desired, high, name="workers"):
    """Desired is ignored once it is set."""
    template = resource(
        "aws_launch_template",
        "workers",
        name="workers",
        image_id="ami-12c6146b",
        instance_type="m5.large",
    )
    group = resource(
        "aws_autoscaling_group",
        "workers",
        block("launch_template", id=Expression("aws_launch_template.workers.id"), version="1"),
        *(block("tag", key=key, value=TAGS[key], propagate_at_launch=True) for key in TAGS),
        desired and block("lifecycle", ignore_changes=Expression("[desired_capacity]")),
        name=name,
        availability_zones=["us-east-1a"],
        min_size=low,
        desired_capacity=desired,
        max_size=high,
        wait_for_capacity_timeout="0",
    )
    return on_aws(template, group)


SCENARIOS = [
    passes("asg-create-desired-unset", [], [], workers(3, None, 9)),
    passes(
        "asg-min-above-live-ignored",
        ["bounds-exclude-live"],
        [deploy(workers(3, 6, 9))],
        workers(7, 12, 18),
    ),
    fails(
        "asg-max-below-live-ignored",
        ["max-removes-nodes"],
        [deploy(workers(1, 3, 20)), resize(1, 12, 20, group="workers")],
        workers(1, 3, 5),
    ),
    fails(
        "asg-renamed-destroy-first",
        ["cluster-outage"],
        [deploy(workers(1, 6, 20))],
        workers(1, 6, 20, name="workers-2"),
    ),
]

"""Scenarios in which EKS refuses a group for a setting other than its sizes."""

from acceptance.scenarios.eks_configs import group, ignored
from acceptance.scenarios.hcl import Expression, block, on_aws, resource
from acceptance.scenarios.scenario import deploy, fails, resize


def from_template(label, template=None, **attributes):
    """A group and a launch template of its own, which has the attributes in `template`."""
    link = block(
        "launch_template",
        id=Expression(f"aws_launch_template.{label}.id"),
        version=Expression(f"aws_launch_template.{label}.latest_version"),
    )
    return (
        resource("aws_launch_template", label, name=label, **template or {}),
        group(1, 2, 3, label=label, nested=link, **attributes),
    )


def on_al2(version):
    return ignored(1, 3, 20, ami_type="AL2_x86_64", version=version)


SCENARIOS = [
    fails(
        "create-settings-refused",
        ["image-mismatch", "launch-template-conflict"],
        [],
        on_aws(
            group(1, 2, 3, label="arm", instance_types=["m7g.large"]),
            *from_template("disk", disk_size=50),
            *from_template("typed", template={"instance_type": "m6i.large"}),
            *from_template("custom", template={"image_id": "ami-12c6146b"}, version="1.33"),
        ),
    ),
    fails(
        "al2-upgraded-past-its-end",
        ["image-mismatch"],
        [deploy(on_al2("1.32")), resize(1, 12, 20)],
        on_al2("1.33"),
    ),
]

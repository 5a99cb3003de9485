"""What nodebounds predicts is what the real provider's apply then does."""

import re

import pytest

from acceptance.gauge import Sizes, assert_as_predicted
from acceptance.scenarios import ALL
from support.binary import check

APPLIED = [
    "create-valid",
    "create-max-unavailable-above-max",
    "ignored-bounds-contain-live",
    "ignored-min-above-live",
    "ignored-max-below-live",
    "ignored-version-and-valid-bounds",
    "bluegreen-switch-to-parked",
    "replace-destroy-first",
    "replace-create-first",
    "replace-create-first-same-name",
    "replace-latent-invalid-desired",
    "revert-12-to-3",
    "import-shrinks",
    "destroy-mode",
    "tofu-ignored-min-above-live",
    "asg-create-desired-unset",
    "asg-min-above-live-ignored",
    "asg-max-below-live-ignored",
    "asg-renamed-destroy-first",
    "only-group-swapped",
    "small-group-destroy-first",
    "same-count-of-tiny-instances",
    "fewer-larger-instances",
]
# Any other error is a fault of the test's, and must not count as a rejection.
REFUSED_BY_EKS = re.compile("InvalidParameterException|ResourceInUseException")
NAME_ATTRIBUTES = {"aws_eks_node_group": "node_group_name", "aws_autoscaling_group": "name"}


def predicted(report):
    """By address: "rejected", or the sizes. A group that will be gone is left out."""
    return {
        group["address"]: Sizes(**group["result"]) if group["result"] else group["outcome"]
        for group in report["groups"]
        if group["result"] or group["outcome"] != "applies"
    }


def observed(stage, errors):
    """The same, from the cloud. A group that the state has lost goes by its name."""
    addresses = {
        instance["attributes"][NAME_ATTRIBUTES[kind]]: f"{kind}.{resource['name']}"
        for resource in stage.terraform.resources()
        if (kind := resource["type"]) in NAME_ATTRIBUTES
        for instance in resource["instances"]
    }
    live = {addresses.get(name, name): sizes for name, sizes in stage.cloud.sizes().items()}
    return live | {
        address: "rejected" if REFUSED_BY_EKS.search(error) else error
        for address, error in errors.items()
    }


@pytest.mark.parametrize("name", APPLIED)
def test_the_apply_does_what_was_predicted(stage, name):
    scenario = ALL[name]
    report = check(stage.play(scenario))

    errors, capacity = stage.apply()

    assert report["groups"]
    assert predicted(report) == observed(stage, errors)
    assert_as_predicted(report, capacity)
    assert report["verdict"] == scenario.verdict
    assert set(scenario.rules) <= {finding["rule"] for finding in report["findings"]}

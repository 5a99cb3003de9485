"""The calls that the Google provider makes when a cluster changes. Predictions rest on them."""

import pytest

from acceptance.scenarios import ALL

NEW_CLUSTER = ["delete cluster", "create cluster", "delete pool default-pool"]
PROTECTED = "deletion_protection is set to true"

# The calls in order, the error that stops the apply, and the nodes that are left.
CASES = {
    "gke-cluster-replaced-pool-by-name": (NEW_CLUSTER, None, 0),
    "gke-cluster-replaced-pool-by-id": (
        ["delete pool general", *NEW_CLUSTER, "create pool general"],
        None,
        12,
    ),
    "gke-protected-cluster-replaced": (["delete pool general"], PROTECTED, 0),
    "gke-protected-destroy": (["delete pool general"], PROTECTED, 0),
    "gke-cluster-zones-3-to-1": (["set zones a,b,c", "set zones a"], None, 4),
    "gke-default-pool-removed": (["delete pool default-pool"], None, 0),
}


@pytest.mark.parametrize("name", CASES)
def test_the_order_of_calls(stage_for, name):
    calls, error, nodes = CASES[name]
    stage = stage_for(ALL[name])
    stage.play(ALL[name])

    errors, capacity = stage.apply()

    assert stage.cloud.calls == calls
    assert [error in text for text in errors.values()] == ([True] if error else [])
    assert (capacity["before"].nodes, capacity["after"].nodes) == (12, nodes)

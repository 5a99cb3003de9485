"""Scenarios with GKE pools. They are planned from a constructed state, and never applied.

Counts are per zone, over three zones, unless their name says total.
"""

from acceptance.scenarios.hcl import block, configuration, resource
from acceptance.scenarios.scenario import fails, passes, pretend_deployed

PROVIDER = block('provider "google"', project="platform", universe_domain="localhost")
CLUSTER_ID = "projects/platform/locations/us-central1/clusters/prod"
ZONES = ["us-central1-a", "us-central1-b", "us-central1-c"]
NO_REFRESH = ["-refresh=false"]


def per_zone(low, high):
    return block("autoscaling", min_node_count=low, max_node_count=high)


def total(low, high):
    return block("autoscaling", total_min_node_count=low, total_max_node_count=high)


def pool(autoscaling=None, **counts):
    return resource(
        "google_container_node_pool",
        "general",
        autoscaling,
        name="general",
        cluster="prod",
        location="us-central1",
        **counts,
    )


def cluster(*inline_pools, **attributes):
    return resource(
        "google_container_cluster",
        "prod",
        *inline_pools,
        name="prod",
        location="us-central1",
        deletion_protection=False,
        **attributes,
    )


def lone_pool(*autoscaling, **counts):
    return configuration(PROVIDER, pool(*autoscaling, **counts))


def inline_pool(initial):
    inline = block("node_pool", per_zone(1, 9), name="general", initial_node_count=initial)
    return configuration(PROVIDER, cluster(inline))


def cluster_and_pool(count):
    bare = cluster(remove_default_node_pool=True, initial_node_count=1)
    return configuration(PROVIDER, bare, pool(node_count=count))


def running(config, count, **pool_attributes):
    """The cluster lists the pool whether or not it is inline, as a refresh has it."""
    live = {
        "name": "general",
        "name_prefix": "",
        "initial_node_count": 1,
        "node_count": count,
        "node_locations": ZONES,
        "version": "1.33.1-gke.1584000",
        "max_pods_per_node": 110,
        "instance_group_urls": [],
        "managed_instance_group_urls": [],
    } | pool_attributes
    return pretend_deployed(
        config,
        google_container_node_pool=live
        | {"id": f"{CLUSTER_ID}/nodePools/general", "project": "platform"},
        google_container_cluster={
            "id": CLUSTER_ID,
            "project": "platform",
            "node_locations": ZONES,
            "node_pool": [live],
            "autopilot_privileged_admission": [],
        },
    )


# The pair of bounds that is not in use reads back as 0.
BALANCED = {"location_policy": "BALANCED"}
PER_ZONE = {"autoscaling": [BALANCED | {"total_min_node_count": 0, "total_max_node_count": 0}]}
TOTAL = {"autoscaling": [BALANCED | {"min_node_count": 0, "max_node_count": 0}]}
AT_6 = [running(lone_pool(per_zone(3, 9)), 6, **PER_ZONE)]

SCENARIOS = [
    passes(
        "gke-min-above-live", ["bounds-exclude-live"], AT_6, lone_pool(per_zone(7, 18)), NO_REFRESH
    ),
    fails(
        "gke-revert-6-to-3",
        ["desired-reset"],
        AT_6,
        lone_pool(per_zone(3, 9), node_count=3),
        NO_REFRESH,
    ),
    passes(
        "gke-total-bounds",
        [],
        [running(lone_pool(total(3, 60)), 10, **TOTAL)],
        lone_pool(total(3, 80)),
        NO_REFRESH,
    ),
    fails(
        "gke-create-both-counts",
        ["autoscaling-invalid"],
        [],
        lone_pool(initial_node_count=1, node_count=3),
    ),
    fails(
        "gke-initial-count-replaces-pool",
        ["replacement-shrinks"],
        [running(lone_pool(per_zone(1, 9), initial_node_count=1), 6, **PER_ZONE)],
        lone_pool(per_zone(1, 9), initial_node_count=2),
        NO_REFRESH,
    ),
    fails(
        "gke-inline-initial-count-replaces-cluster",
        ["replacement-shrinks"],
        [running(inline_pool(initial=1), 6, **PER_ZONE)],
        inline_pool(initial=2),
        NO_REFRESH,
    ),
    passes(
        "gke-cluster-mirrors-pool",
        ["scale-down"],
        [running(cluster_and_pool(6), 6)],
        cluster_and_pool(5),
        NO_REFRESH,
    ),
]

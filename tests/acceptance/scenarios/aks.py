"""Scenarios with AKS pools. They are planned from a constructed state, and never applied."""

from acceptance.providers import NIL_UUID
from acceptance.scenarios.hcl import block, configuration, resource
from acceptance.scenarios.scenario import fails, passes, pretend_deployed

PROVIDER = block('provider "azurerm"', block("features"), resource_provider_registrations="none")
CLUSTER_ID = (
    f"/subscriptions/{NIL_UUID}/resourceGroups/platform"
    "/providers/Microsoft.ContainerService/managedClusters/prod"
)
NO_REFRESH = ["-refresh=false"]


def pool_settings(name, low, count, high, autoscaling=True, vm_size="Standard_D4s_v5"):
    return {
        "name": name,
        "vm_size": vm_size,
        "auto_scaling_enabled": autoscaling,
        "min_count": low,
        "node_count": count,
        "max_count": high,
    }


def extra_pool(*sizes, **options):
    pool = resource(
        "azurerm_kubernetes_cluster_node_pool",
        "general",
        kubernetes_cluster_id=CLUSTER_ID,
        **pool_settings("general", *sizes, **options),
    )
    return configuration(PROVIDER, pool)


def default_pool(*sizes):
    cluster = resource(
        "azurerm_kubernetes_cluster",
        "prod",
        block("default_node_pool", **pool_settings("system", *sizes)),
        block("identity", type="SystemAssigned"),
        name="prod",
        location="westeurope",
        resource_group_name="platform",
        dns_prefix="prod",
    )
    return configuration(PROVIDER, cluster)


EXTRA_POOL_AT_6 = pretend_deployed(
    extra_pool(3, None, 9),
    azurerm_kubernetes_cluster_node_pool={
        "id": f"{CLUSTER_ID}/agentPools/general",
        "node_count": 6,
    },
)
DEFAULT_POOL_AT_6 = pretend_deployed(
    default_pool(3, 3, 9),
    azurerm_kubernetes_cluster={
        "id": CLUSTER_ID,
        "node_resource_group": "MC_platform_prod_westeurope",
        "network_profile": [],
        "default_node_pool": [{"node_count": 6}],
    },
)

SCENARIOS = [
    passes(
        "aks-min-above-live",
        ["bounds-exclude-live"],
        [EXTRA_POOL_AT_6],
        extra_pool(7, None, 18),
        NO_REFRESH,
    ),
    fails(
        "aks-revert-6-to-3", ["desired-reset"], [EXTRA_POOL_AT_6], extra_pool(3, 3, 9), NO_REFRESH
    ),
    fails(
        "aks-bounds-without-autoscaling",
        ["autoscaling-invalid"],
        [],
        extra_pool(3, 6, 9, autoscaling=False),
    ),
    fails(
        "aks-rebuild-without-rotation-name",
        ["rotation-name-missing"],
        [EXTRA_POOL_AT_6],
        extra_pool(3, None, 9, vm_size="Standard_D8s_v5"),
        NO_REFRESH,
    ),
    passes("aks-default-pool-create", [], [], default_pool(3, None, 9)),
    fails(
        "aks-default-pool-count-changed",
        ["autoscaling-invalid"],
        [DEFAULT_POOL_AT_6],
        default_pool(3, 3, 9),
        NO_REFRESH,
    ),
]

/* Node groups that no kind reads, so that a change to one is not missed. */
#include "core/kinds/kind.h"

static void read_nothing(struct reading *reading, struct field resource)
{
    (void)resource;
    reading_add(reading, "other");
}

static const struct resource_type types[] = {
    { "awscc_eks_nodegroup", "aws-native:eks:Nodegroup", ROLE_GROUP,
      .read = read_nothing },
    { "digitalocean_kubernetes_node_pool",
      "digitalocean:index/kubernetesNodePool:KubernetesNodePool", ROLE_GROUP,
      .read = read_nothing },
    { "linode_lke_node_pool", "linode:index/lkeNodePool:LkeNodePool",
      ROLE_GROUP, .read = read_nothing },
    { "oci_containerengine_node_pool", "oci:ContainerEngine/nodePool:NodePool",
      ROLE_GROUP, .read = read_nothing },
    { "scaleway_k8s_pool", NULL, ROLE_GROUP, .read = read_nothing },
    { "ionoscloud_k8s_node_pool", NULL, ROLE_GROUP, .read = read_nothing },
    { "alicloud_cs_kubernetes_node_pool", NULL, ROLE_GROUP,
      .read = read_nothing },
    { "ovh_cloud_project_kube_nodepool", NULL, ROLE_GROUP,
      .read = read_nothing },
    { "ibm_container_vpc_worker_pool", NULL, ROLE_GROUP, .read = read_nothing },
    { "google_container_aws_node_pool", "gcp:container/awsNodePool:AwsNodePool",
      ROLE_GROUP, .read = read_nothing },
    { "google_container_azure_node_pool",
      "gcp:container/azureNodePool:AzureNodePool", ROLE_GROUP,
      .read = read_nothing },
    { NULL, "azure-native:containerservice:AgentPool", ROLE_GROUP,
      .read = read_nothing },
    { NULL, "azure-native:containerservice:ManagedCluster", ROLE_GROUP,
      .read = read_nothing },
    { NULL, "google-native:container:Cluster", ROLE_GROUP,
      .read = read_nothing },
    { NULL, "google-native:container:NodePool", ROLE_GROUP,
      .read = read_nothing },
};

const struct kind kind_other = {
    .id = "other",
    .service = "Its cloud",
    .types = types,
    .type_count = ARRAY_LEN(types),
    .is_unread = true,
};

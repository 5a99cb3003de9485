/*
 * EKS managed node groups. A change to any size sends all three, and EKS
 * refuses them unless min <= desired <= max.
 */
#include "core/kinds/kind.h"

static const char *const size_paths[] = {
    "scaling_config.min_size",
    "scaling_config.desired_size",
    "scaling_config.max_size",
};

static const char *const roll_paths[] = {
    "version",
    "release_version",
    "launch_template.version",
    NULL,
};

static const char *const group_fields[] = {
    "arn",
    "region",
    "cluster_name",
    "node_group_name",
    "node_role_arn",
    "instance_types",
    "tags.*",
    "tags_all.*",
    "update_config.max_unavailable",
    "resources.autoscaling_groups.name",
    NULL,
};

static const char *const cluster_fields[] = {
    "arn", "region", "name", "role_arn", NULL,
};

static bool has_autoscaler_tag(struct field resource, const char *path)
{
    const struct value *tag = value_first(value_get(resource.value, path));

    while (tag != NULL && !is_autoscaler_tag(tag->key))
        tag = tag->next;
    return tag != NULL;
}

static void read_group(struct reading *reading, struct field resource)
{
    struct group_state *state = reading_add(reading, "aws");
    const struct value *type =
        value_first(value_get(resource.value, "instance_types"));

    reading_aws_place(reading, resource, "node_role_arn", &state->place);
    state->place.cluster =
        reading_name(reading, resource, "cluster_name", state);
    state->name = reading_name(reading, resource, "node_group_name", state);
    state->scaling_group =
        reading_text(reading, resource, "resources.autoscaling_groups.name");
    state->sizes = reading_sizes(reading, resource, size_paths);
    state->max_unavailable =
        reading_size(reading, resource, "update_config.max_unavailable");
    if (type != NULL && type->next == NULL)
        state->instance_type = plan_intern(reading->plan, value_text(type));
    state->autoscaler_tags = has_autoscaler_tag(resource, "tags") ||
                             has_autoscaler_tag(resource, "tags_all");
}

static void read_cluster(struct reading *reading, struct field resource)
{
    struct cluster_state *cluster = reading_add_cluster(reading, "aws");

    reading_aws_place(reading, resource, "role_arn", &cluster->place);
    cluster->place.cluster = reading_text(reading, resource, "name");
}

static void predict(const struct request *request,
                    struct prediction *prediction)
{
    const struct group_state *before = request->before;
    const struct group_state *after = request->after;
    const struct sizes *sent = &after->sizes;

    if (before == NULL || sizes_change(&before->sizes, sent)) {
        prediction->result = *sent;
        prediction->faults = faults_of_sizes(sent);
        prediction->undecided = !size_is_known(sent->min) ||
                                !size_is_known(sent->desired) ||
                                !size_is_known(sent->max);
        prediction->resizes = before != NULL;
        prediction->resends_desired =
            before != NULL && size_equal(before->sizes.desired, sent->desired);
    } else {
        prediction->result = *request->live;
    }
    if ((before == NULL ||
         size_changes(before->max_unavailable, after->max_unavailable)) &&
        size_above(after->max_unavailable, prediction->result.max))
        prediction->faults |= FAULT_MAX_UNAVAILABLE;
}

static void resize(struct command *command, const struct group_state *group,
                   const struct sizes *sizes)
{
    command_add(command, "aws eks update-nodegroup-config");
    command_add_optional(command, " --region ", group->place.region);
    command_add_name(command, " --cluster-name ", group->place.cluster);
    command_add_name(command, " --nodegroup-name ", group->name);
    command_add_size(command, " --scaling-config minSize=", sizes->min);
    command_add_size(command, ",maxSize=", sizes->max);
    if (sizes->desired.state != SIZE_ABSENT)
        command_add_size(command, ",desiredSize=", sizes->desired);
}

static const struct layout layout = {
    .size_paths = size_paths,
    .ignore_desired = "scaling_config[0].desired_size",
    .name = "node_group_name",
    .name_prefix = "node_group_name_prefix",
    .roll_paths = roll_paths,
};

static const struct resource_type types[] = {
    {
        .terraform = "aws_eks_node_group",
        .pulumi = "aws:eks/nodeGroup:NodeGroup",
        .role = ROLE_GROUP,
        .fields = group_fields,
        .read = read_group,
        .layout = &layout,
    },
    {
        .terraform = "aws_eks_cluster",
        .pulumi = "aws:eks/cluster:Cluster",
        .role = ROLE_CLUSTER,
        .fields = cluster_fields,
        .read = read_cluster,
    },
};

const struct kind kind_eks = {
    .id = "eks",
    .service = "EKS",
    .types = types,
    .type_count = ARRAY_LEN(types),
    .predict = predict,
    .resize = resize,
    .weigh = weigh_ec2_type,
    .when_shrinking = "EKS does not honour PodDisruptionBudgets when it "
                      "removes nodes, so drain them first.",
    .when_resized = "ACTIVE",
    .live_service = LIVE_EKS,
    .live_permission = "eks:DescribeNodegroup",
    .has_unique_names = true,
    .has_node_quota = true,
};

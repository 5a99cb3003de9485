/*
 * GKE node pools. Counts are per zone, and bounds per zone or for the pool:
 * all become totals here. GKE resizes nothing when a bound moves.
 */
#include "base/text.h"
#include "core/kinds/kind.h"

#define DEFAULT_POOL "default-pool"
#define AUTO_UPGRADE "management.auto_upgrade"

enum trait {
    TOTAL_BOUNDS = 1 << 0,
    BOTH_MAXIMA = 1 << 1,
    BOTH_COUNTS = 1 << 2,
    COUNT_NOT_READ = 1 << 3,
    INITIAL_COUNT = 1 << 4, /* A new pool's size comes from that setting. */
};

static const char *const size_paths[] = {
    "autoscaling.min_node_count",
    "node_count",
    "autoscaling.max_node_count",
};

static const char *const other_size_paths[] = {
    "autoscaling.total_min_node_count",
    "initial_node_count",
    "autoscaling.total_max_node_count",
};

static const char *const pool_fields[] = {
    "name",
    "cluster",
    "project",
    "location",
    "node_locations",
    "node_config.labels.*",
    "node_config.taint.*",
    "ignore_node_count_changes",
    "deletion_policy",
    AUTO_UPGRADE,
    NULL,
};

static const char *const roll_paths[] = {
    "node_config.machine_type",
    "node_config.disk_size_gb",
    "node_config.disk_type",
    "node_config.image_type",
    NULL,
};
static const char *const upgrade_paths[] = { "version", NULL };

static const char *const cluster_fields[] = {
    "name",
    "project",
    "location",
    "node_locations",
    "enable_autopilot",
    "initial_node_count",
    "remove_default_node_pool",
    "deletion_protection",
    "deletion_policy",
    "ignore_node_count_changes",
    "node_config.machine_type",
    "release_channel.channel",
    ("node_pool." AUTO_UPGRADE),
    "node_pool.name",
    "node_pool.node_count",
    "node_pool.initial_node_count",
    "node_pool.ignore_node_count_changes",
    "node_pool.node_locations",
    "node_pool.node_config.machine_type",
    "node_pool.autoscaling.min_node_count",
    "node_pool.autoscaling.max_node_count",
    "node_pool.autoscaling.total_min_node_count",
    "node_pool.autoscaling.total_max_node_count",
    NULL,
};

static const struct refusal both_counts = {
    "a new pool cannot have both initial_node_count and node_count",
    "Keep initial_node_count if the pool autoscales, and node_count if not.",
};
static const struct refusal both_maxima = {
    "max_node_count and total_max_node_count exclude each other",
    "Set either the per-zone bounds or the total_ ones, and remove the others.",
};

static const struct refusal protected_cluster = {
    "the state has deletion_protection on for it",
    "Undo the change that deletes or replaces the cluster. If that is meant, "
    "move the workloads, and first apply this alone, since it is the state's "
    "value that counts:\n  deletion_protection = false",
};
static const struct refusal prevented = {
    "the state has deletion_policy PREVENT for it",
    "Undo the change that deletes or replaces it. If that is meant, move the "
    "workloads, and first apply this alone, since it is the state's value that "
    "counts:\n  deletion_policy = \"DELETE\"",
};

static const struct refusal *read_protection(struct reading *reading,
                                             struct field resource)
{
    const char *policy = field_text(resource, "deletion_policy");

    reading->abandons = text_equal(policy, "ABANDON");
    if (text_equal(policy, "PREVENT"))
        return &prevented;
    return field_is_true(resource, "deletion_protection") ? &protected_cluster
                                                          : NULL;
}

static uint16_t count_zones(struct field resource)
{
    struct field zone = field_first(field_get(resource, "node_locations"));
    uint16_t count = 0;

    for (; zone.value != NULL && count < UINT16_MAX; zone = field_next(zone))
        count++;
    return count;
}

/* The pair of bounds that is not in use reads back as 0. */
static void choose_bounds(struct group_state *state, const struct sizes *other)
{
    struct sizes *sizes = &state->sizes;

    if (sizes->max.nodes > 0 && other->max.nodes > 0)
        state->traits |= BOTH_MAXIMA;
    if (other->max.nodes > 0 ||
        (other->max.state == SIZE_UNKNOWN && sizes->max.nodes == 0)) {
        state->traits |= TOTAL_BOUNDS;
        sizes->min = other->min;
        sizes->max = other->max;
    }
    if (state->autoscaled)
        sizes->min = size_or(sizes->min, size_of(0));
}

static void read_sizes(struct reading *reading, struct field pool,
                       struct group_state *state)
{
    struct sizes other = reading_sizes(reading, pool, other_size_paths);
    struct size *count = &state->sizes.desired;

    state->name = reading_name(reading, pool, "name", state);
    state->machine_type =
        reading_text(reading, pool, "node_config.machine_type");
    state->placement = field_digest(field_get(pool, "node_config.labels")) +
                       field_digest(field_get(pool, "node_config.taint"));
    state->zones = count_zones(pool);
    state->sizes = reading_sizes(reading, pool, size_paths);
    state->autoscaled = value_first(value_get(pool.value, "autoscaling"));
    choose_bounds(state, &other);
    if (field_is_true(pool, "ignore_node_count_changes"))
        state->traits |= COUNT_NOT_READ;

    /* An existing pool always shows both counts. */
    if (!reading->creates)
        return;
    if (count->nodes > 0 && other.desired.nodes > 0)
        state->traits |= BOTH_COUNTS;
    if (other.desired.nodes > 0 ||
        (!size_is_known(*count) && other.desired.state != SIZE_ABSENT))
        *count = other.desired;
    if (other.desired.nodes > 0)
        state->traits |= INITIAL_COUNT;
}

static void read_pool(struct reading *reading, struct field resource)
{
    struct group_state *state = reading_add(reading, "google");
    const char *name = reading_name(reading, resource, "cluster", state);
    struct place *place = &state->place;

    reading_mark_place(resource, "project", place);
    reading_mark_place(resource, "location", place);
    place->cluster = reading_segment(reading, name, "clusters");
    if (place->cluster != NULL) {
        place->account = reading_segment(reading, name, "projects");
        place->region = reading_segment(reading, name, "locations");
    } else {
        place->cluster = name;
        place->account = reading_text(reading, resource, "project");
        place->region = reading_text(reading, resource, "location");
    }
    state->protection = read_protection(reading, resource);
    read_sizes(reading, resource, state);
}

/* A new cluster that lists no pools gets this one. */
static void read_default_pool(struct reading *reading, struct field resource)
{
    struct group_state *state = reading_add_pool(reading, (struct field){ 0 });

    state->name = plan_intern(reading->plan, DEFAULT_POOL);
    state->traits = INITIAL_COUNT;
    state->machine_type =
        reading_text(reading, resource, "node_config.machine_type");
    state->sizes.desired =
        reading_size(reading, resource, "initial_node_count");
}

static void read_inline_pools(struct reading *reading, struct field resource)
{
    struct field pool = field_first(field_get(resource, "node_pool"));

    reading->pools_unknown = field_is_unknown(field_get(resource, "node_pool"));
    if (pool.value == NULL && reading->creates &&
        reading->cluster.dropped_pool == NULL)
        read_default_pool(reading, resource);
    for (; pool.value != NULL; pool = field_next(pool)) {
        struct group_state *state = reading_add_pool(reading, pool);

        read_sizes(reading, pool, state);
        if (field_is_true(resource, "ignore_node_count_changes"))
            state->traits |= COUNT_NOT_READ;
    }
}

static void read_channel(struct field resource, struct cluster_state *cluster)
{
    static const char *const channels[] = { "RAPID", "REGULAR", "STABLE",
                                            "EXTENDED" };
    struct field channel = field_get(resource, "release_channel.channel");

    cluster->secret_setup = field_is_sensitive(channel);
    for (size_t i = 0; i < ARRAY_LEN(channels); i++) {
        if (text_equal(value_text(channel.value), channels[i]))
            cluster->channel = channels[i];
    }
}

static void read_cluster(struct reading *reading, struct field resource)
{
    struct cluster_state *cluster = reading_add_cluster(reading, "google");
    const char *location = reading_text(reading, resource, "location");
    size_t len = location != NULL ? strlen(location) : 0;

    cluster->place.cluster = reading_text(reading, resource, "name");
    cluster->place.account = reading_text(reading, resource, "project");
    cluster->place.region = location;
    reading_mark_place(resource, "project", &cluster->place);
    reading_mark_place(resource, "location", &cluster->place);
    cluster->secret_name = field_is_sensitive(field_get(resource, "name"));
    /* A zonal cluster's node_locations leaves out its own zone. */
    cluster->zones = count_zones(resource);
    if (len > 2 && location[len - 2] == '-' && cluster->zones < UINT16_MAX)
        cluster->zones++;
    read_channel(resource, cluster);
    cluster->protection = read_protection(reading, resource);
    if (field_is_true(resource, "remove_default_node_pool"))
        cluster->dropped_pool = plan_intern(reading->plan, DEFAULT_POOL);
    /* Autopilot has nodes, but no pools that a plan could change. */
    cluster->manages_nodes = field_is_true(resource, "enable_autopilot");
    if (!cluster->manages_nodes)
        read_inline_pools(reading, resource);
}

/* Only a pool that turns its upgrades off has a setup. */
static bool read_setup(struct plan *plan, const struct revision *revision,
                       struct setup *setup)
{
    (void)plan;
    (void)setup;
    return field_is_false(revision->after, AUTO_UPGRADE) &&
           (revision->creates ||
            (field_is_true(revision->before, AUTO_UPGRADE) &&
             !field_is_false(revision->last_sent, AUTO_UPGRADE)));
}

static void object(const struct node_group *group,
                   struct objections *objections)
{
    const struct cluster_resource *cluster = group->setup->cluster;

    if (cluster == NULL || cluster->after.channel == NULL)
        return;

    struct objection *objection =
        objections_add(objections, FAULT_UPGRADES_REQUIRED,
                       GROUND_UPGRADES_REQUIRED, AUTO_UPGRADE);
    objection->value = cluster->after.channel;
    objection->secret = cluster->after.secret_setup;
}

static void scale(struct size *size, uint16_t zones)
{
    if (size_is_known(*size))
        *size = size_derived((int64_t)size->nodes * zones, *size, *size);
}

static uint16_t zones_of(const struct group_state *state, enum slot slot)
{
    return slot != SLOT_DESIRED && (state->traits & TOTAL_BOUNDS)
               ? 1
               : state->zones;
}

static void settle(struct node_group *group)
{
    struct group_state *before = &group->before;
    struct group_state *after = &group->after;
    uint16_t usual = group->cluster->zones > 0 ? group->cluster->zones : 1;

    if (before->zones == 0)
        before->zones = after->zones > 0 ? after->zones : usual;
    if (after->zones == 0)
        after->zones = before->zones;
    /* The provider sends new bounds first, but a new count last. */
    group->roll.ends_first = true;
    /* The configuration does not show an inline pool's settings. */
    group->code[SLOT_DESIRED].alternative |= after->traits & INITIAL_COUNT;
    group->code[SLOT_MIN].alternative |= after->traits & TOTAL_BOUNDS;
    group->code[SLOT_MAX].alternative |= after->traits & TOTAL_BOUNDS;
    /* initial_node_count does not claim to be the size of a running pool. */
    if (group->code[SLOT_DESIRED].alternative)
        group->code[SLOT_DESIRED].value = (struct size){ 0 };
    if ((before->traits & COUNT_NOT_READ) &&
        !size_differs(before->sizes.desired, after->sizes.desired)) {
        before->sizes.desired = (struct size){ 0 };
        if (!group_is_created(group))
            after->sizes.desired = (struct size){ 0 };
    }
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        scale(&before->sizes.of[slot], zones_of(before, (enum slot)slot));
        scale(&group->stored.of[slot], zones_of(before, (enum slot)slot));
        scale(&after->sizes.of[slot], zones_of(after, (enum slot)slot));
        scale(&group->code[slot].value, zones_of(after, (enum slot)slot));
    }
}

static bool has_sizes(const struct group_state *group)
{
    return has_any_size(group) || (group->traits & COUNT_NOT_READ);
}

static void predict(const struct request *request,
                    struct prediction *prediction)
{
    const struct group_state *before = request->before;
    const struct group_state *after = request->after;
    struct sizes *result = &prediction->result;

    *result = after->sizes;
    result->desired = size_or(
        result->desired, before != NULL ? request->live->desired : size_of(0));
    prediction->resizes =
        before != NULL && sizes_change(&before->sizes, &after->sizes);
    prediction->undecided = sizes_hold_unknown(result);

    if (before != NULL && !prediction->resizes &&
        before->traits == after->traits)
        return;
    if (size_above(result->min, result->max))
        prediction->faults |= FAULT_MIN_ABOVE_MAX;
    if (after->traits & (BOTH_MAXIMA | BOTH_COUNTS)) {
        prediction->faults |= FAULT_SETTINGS;
        prediction->settings =
            (after->traits & BOTH_COUNTS) ? &both_counts : &both_maxima;
    }
}

static int zones_of_setting(const struct node_group *group, enum slot slot)
{
    return zones_of(&group->after, slot);
}

static void resize(struct command *command, const struct group_state *group,
                   const struct sizes *sizes)
{
    struct size per_zone = sizes->desired;

    per_zone.nodes =
        (int32_t)(((int64_t)per_zone.nodes + group->zones - 1) / group->zones);
    command_add_name(command, "gcloud container clusters resize ",
                     group->place.cluster);
    command_add_optional(command, " --project ", group->place.account);
    command_add_name(command, " --location ", group->place.region);
    command_add_name(command, " --node-pool ", group->name);
    command_add_size(command, " --num-nodes ", per_zone);
}

static const struct layout pool_layout = {
    .size_paths = size_paths,
    .other_size_paths = other_size_paths,
    .ignore_desired = "node_count",
    .name = "name",
    .name_prefix = "name_prefix",
    .longest_name = 14,
    .roll_paths = roll_paths,
    .upgrade_paths = upgrade_paths,
};

static const struct layout inline_layout = {
    .size_paths = size_paths,
    .other_size_paths = other_size_paths,
    .name = "name",
    .longest_name = 40,
    .roll_paths = roll_paths,
    .upgrade_paths = upgrade_paths,
    .block = "node_pool",
    .inline_block = "node_pool",
};

static const struct ties pool_ties = { .cluster = "cluster" };

static const struct resource_type types[] = {
    {
        .terraform = "google_container_node_pool",
        .pulumi = "gcp:container/nodePool:NodePool",
        .role = ROLE_GROUP,
        .fields = pool_fields,
        .read = read_pool,
        .layout = &pool_layout,
        .ties = &pool_ties,
        .read_setup = read_setup,
    },
    {
        .terraform = "google_container_cluster",
        .pulumi = "gcp:container/cluster:Cluster",
        .role = ROLE_CLUSTER,
        .fields = cluster_fields,
        .read = read_cluster,
        .layout = &inline_layout,
        .read_setup = read_setup,
    },
};

const struct kind kind_gke = {
    .id = "gke",
    .service = "GKE",
    .types = types,
    .type_count = ARRAY_LEN(types),
    .cloud = CLOUD_GOOGLE,
    .settle = settle,
    .has_sizes = has_sizes,
    .predict = predict,
    .object = object,
    .zones_of_setting = zones_of_setting,
    .resize = resize,

    .when_min_passes_size = "GKE does not grow the pool for that: it adds "
                            "nodes only when pods need them.",
    .when_max_passes_size = "GKE removes no nodes for that: the pool stays "
                            "above it until the autoscaler finds some idle.",
    .when_shrinking = "GKE picks the nodes to remove at random, and drains "
                      "them.",
    .when_resized = "RUNNING",
    .account_word = "project",
    .dies_with_cluster = true,
    .accepts_any_bounds = true,
    .name_scope = NAMES_IN_CLUSTER,
    .computes_desired = true,
};

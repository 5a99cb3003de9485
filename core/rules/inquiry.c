#include "core/rules/inquiry.h"

struct finding *find_in_plan(struct inquiry *inquiry)
{
    struct finding finding = { .rule = inquiry->rule };
    struct buffer *findings = &inquiry->findings;

    buffer_append(findings, &finding, sizeof finding);
    return (struct finding *)(findings->bytes + findings->len) - 1;
}

struct finding *find_in_cluster(struct inquiry *inquiry,
                                const struct cluster *cluster)
{
    struct finding *finding = find_in_plan(inquiry);

    finding->cluster = cluster;
    finding->address = cluster_address(cluster);
    return finding;
}

struct finding *find_in_group(struct inquiry *inquiry,
                              const struct node_group *group)
{
    struct finding *finding = find_in_plan(inquiry);

    finding->cluster = group->cluster;
    finding->group = group;
    finding->address = group->address;
    return finding;
}

const struct rejection *find_rejection(struct inquiry *inquiry,
                                       const struct node_group *group,
                                       enum fault fault)
{
    const struct rejection *rejection = group_rejection(group, fault);

    if (rejection != NULL)
        find_in_group(inquiry, group)->detail = rejection;
    return rejection;
}

void inquiry_mention(struct inquiry *inquiry, const struct node_group *group)
{
    struct mention mention = {
        inquiry->findings.len / sizeof(struct finding) - 1, group
    };

    buffer_append(&inquiry->mentions, &mention, sizeof mention);
}

const void *inquiry_keep(struct inquiry *inquiry, const void *detail,
                         size_t bytes)
{
    return arena_copy(inquiry->arena, detail, bytes);
}

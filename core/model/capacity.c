#include "core/model/capacity.h"

#include <math.h>

/* For ratios such as 1/3, which a double cannot hold. */
#define MARGIN 1e-9

double machine_weight(struct machine machine)
{
    return sqrt(machine.vcpus * machine.gib);
}

struct capacity capacity_of(struct size nodes, struct machine machine)
{
    return (struct capacity){
        .nodes = nodes,
        .vcpus = nodes.nodes * machine.vcpus,
        .gib = nodes.nodes * machine.gib,
        .weight = nodes.nodes * machine_weight(machine),
        .is_weighed =
            size_is_known(nodes) && (nodes.nodes == 0 || machine.vcpus > 0),
    };
}

struct capacity capacity_plus(struct capacity a, struct capacity b)
{
    return (struct capacity){
        .nodes = size_plus(a.nodes, b.nodes),
        .vcpus = a.vcpus + b.vcpus,
        .gib = a.gib + b.gib,
        .weight = a.weight + b.weight,
        .is_weighed = a.is_weighed && b.is_weighed,
    };
}

double capacity_share_lost(struct capacity had, struct capacity left)
{
    if (had.nodes.nodes == 0 || !size_is_known(left.nodes))
        return 0;

    double share = had.is_weighed && left.is_weighed
                       ? 1 - left.weight / had.weight
                       : 1 - (double)left.nodes.nodes / had.nodes.nodes;
    return share > MARGIN ? share + MARGIN : 0;
}

struct size capacity_in_nodes(struct capacity capacity, double share,
                              struct machine machine)
{
    double nodes = capacity.is_weighed && machine.vcpus > 0
                       ? capacity.weight / machine_weight(machine)
                       : capacity.nodes.nodes;

    return size_derived((int64_t)ceil(nodes * share * (1 - MARGIN)),
                        capacity.nodes, capacity.nodes);
}

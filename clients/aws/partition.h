/* The separate worlds of AWS, and the regions that belong to each. */
#ifndef CLIENTS_AWS_PARTITION_H
#define CLIENTS_AWS_PARTITION_H

struct aws_partition {
    const char *name;
    const char *domain;
    const char *default_region;
};

/* NULL unless `name` is aws, aws-cn, aws-eusc or aws-us-gov. */
const struct aws_partition *aws_partition_named(const char *name);

/*
 * NULL unless `region` is spelled as a region is, which makes it safe in a host
 * name. The region need not exist, so new ones work without a release.
 */
const struct aws_partition *aws_partition_of_region(const char *region);

#endif

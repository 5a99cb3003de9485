/* Relative sizes of the machines of one family, as their names tell them. */
#include "core/json/bytes.h"
#include "core/kinds/kind.h"

#define MAX_WEIGHT 10000

static const struct {
    const char *name;
    double weight;
} ec2_sizes[] = {
    { "nano", 0.25 }, { "micro", 0.5 }, { "small", 1 },
    { "medium", 2 },  { "large", 4 },   { "xlarge", 8 },
};

static double read_number(const char *digits, char **rest)
{
    long number = strtol(digits, rest, 10);

    return is_digit(*digits) && number <= MAX_WEIGHT ? (double)number : 0;
}

bool weigh_ec2_type(const char *instance_type, struct buffer *family,
                    double *weight)
{
    const char *size = strchr(instance_type, '.');
    char *rest;

    if (size == NULL)
        return false;
    buffer_append(family, instance_type, (size_t)(size++ - instance_type));
    for (size_t i = 0; i < ARRAY_LEN(ec2_sizes); i++) {
        if (strcmp(size, ec2_sizes[i].name) == 0) {
            *weight = ec2_sizes[i].weight;
            return true;
        }
    }
    *weight = 8 * read_number(size, &rest);
    return *weight > 0 && strcmp(rest, "xlarge") == 0;
}

bool weigh_by_cores(const char *instance_type, const char *digits,
                    struct buffer *family, double *weight)
{
    char *rest;

    if (digits == NULL)
        return false;
    *weight = read_number(digits, &rest);
    buffer_append(family, instance_type, (size_t)(digits - instance_type));
    buffer_add(family, rest);
    return *weight > 0;
}

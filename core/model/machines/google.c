/*
 * Compute Engine's SERIES-CLASS-VCPUS. The figures are those of the list
 * tools/machinetypes.csv in Cyclenerd/google-cloud-pricing-cost-calculator, as
 * of August 2026.
 */
#include <stdbool.h>
#include <string.h>

#include "core/model/machines/table.h"

#define MIB_PER_GIB 1024

static const struct family {
    const char *names;
    double gib_per_vcpu;
} families[] = {
    { "n1-highcpu", 0.9 },
    { "e2-highcpu n2-highcpu n2d-highcpu", 1 },
    { "c4d-highcpu", 1.875 },
    { "c2d-highcpu c3-highcpu c3d-highcpu c4-highcpu c4a-highcpu c4n-highcpu "
      "n4-highcpu n4a-highcpu n4d-highcpu",
      2 },
    { "c4-standard c4d-standard c4n-standard g4-standard h4d-standard "
      "n1-standard",
      3.75 },
    { "c2-standard c2d-standard c3-standard c3d-standard c4a-standard "
      "e2-standard g2-standard h3-standard n2-standard n2d-standard "
      "n4-standard n4a-standard n4d-standard t2a-standard t2d-standard",
      4 },
    { "m2-ultramemx n1-highmem", 6.5 },
    { "c4-highmem c4d-highmem c4n-highmem h4d-highmem", 7.75 },
    { "c2d-highmem c3-highmem c3d-highmem c4a-highmem e2-highmem n2-highmem "
      "n2d-highmem n4-highmem n4a-highmem n4d-highmem z3-highmem",
      8 },
    { "m2-ultramem2x m4-megamem m4n-megamem", 13.3 },
    { "m2-megamem", 14.2 },
    { "m1-megamem m3-megamem m4-hypermem m4n-hypermem n1-megamem", 15.25 },
    { "x4-megamem", 17.1 },
    { "m2-hypermem", 21.2 },
    { "m1-ultramem n1-ultramem", 24 },
    { "m4-ultramem m4n-ultramem", 26.6 },
    { "m2-ultramem", 28.3 },
    { "m3-ultramem", 30.5 },
};

/* What comes with each GPU or TPU, which a2-highgpu-4g and its like count. */
static const struct odd_type accelerated_families[] = {
    { "a2-highgpu", { 12, 85 } },
    { "a2-megagpu", { 6, 85 } },
    { "a2-ultragpu", { 12, 170 } },
    { "a3-edgegpu a3-highgpu a3-megagpu", { 26, 234 } },
    { "a3-ultragpu", { 28, 369 } },
    { "a4-highgpu", { 28, 496 } },
    { "a4x-highgpu", { 35, 221 } },
    { "a4x-maxgpu", { 36, 240 } },
    { "ct3-hightpu", { 24, 85 } },
    { "ct3p-hightpu", { 12, 85 } },
    { "ct5l-hightpu ct5lp-hightpu", { 28, 48 } },
    { "ct5p-hightpu", { 52, 112 } },
    { "ct6e-standard", { 45, 180 } },
    { "tpu7x-standard", { 56, 240 } },
};

/* A shared core counts for the part that it can sustain. */
static const struct odd_type odd_types[] = {
    { "e2-micro", { 0.25, 1 } },
    { "e2-small", { 0.5, 2 } },
    { "e2-medium", { 1, 4 } },
    { "f1-micro", { 1, 0.6 } },
    { "g1-small", { 1, 1.7 } },
    { "c4d-highcpu-2", { 2, 3 } },
    { "ct5l-hightpu-1t ct5lp-hightpu-1t", { 24, 48 } },
    { "n2-highmem-128", { 128, 864 } },
    { "c3-highcpu-192-metal", { 192, 512 } },
    { "x4-480-6t-metal", { 480, 6144 } },
    { "x4-480-8t-metal", { 480, 8192 } },
    { "x4-960-12t-metal", { 960, 12288 } },
    { "x4-960-16t-metal", { 960, 16384 } },
    { "x4-1440-24t-metal", { 1440, 24576 } },
    { "x4-1920-32t-metal", { 1920, 32768 } },
};

/* What follows `custom-`: VCPUS-MIB, and -ext for extended memory. */
static struct machine custom_machine(const char *sizes)
{
    double vcpus = machine_number(&sizes);

    if (*sizes++ != '-')
        return UNKNOWN_MACHINE;

    double mib = machine_number(&sizes);
    if (*sizes != '\0' && strcmp(sizes, "-ext") != 0)
        return UNKNOWN_MACHINE;
    return (struct machine){ vcpus, mib / MIB_PER_GIB };
}

struct machine google_machine(const char *type)
{
    const struct odd_type *odd = FIND_ROW(odd_types, type, strlen(type));
    if (odd != NULL)
        return odd->machine;

    const char *custom = strstr(type, "custom-");
    if (custom != NULL)
        return custom_machine(custom + strlen("custom-"));

    const char *dash = strchr(type, '-');
    dash = dash != NULL ? strchr(dash + 1, '-') : NULL;
    if (dash == NULL)
        return UNKNOWN_MACHINE;

    size_t len = (size_t)(dash - type);
    const char *rest = dash + 1;
    double number = machine_number(&rest);
    bool counts_chips = *rest == 'g' || *rest == 't';

    /* A suffix, such as -lssd or -metal, changes neither figure. */
    if (strcspn(rest, "-") != (counts_chips ? 1 : 0))
        return UNKNOWN_MACHINE;
    if (counts_chips) {
        odd = FIND_ROW(accelerated_families, type, len);
        return odd != NULL ? (struct machine){ number * odd->machine.vcpus,
                                               number * odd->machine.gib }
                           : UNKNOWN_MACHINE;
    }

    const struct family *family = FIND_ROW(families, type, len);
    return family != NULL
               ? (struct machine){ number, number * family->gib_per_vcpu }
               : UNKNOWN_MACHINE;
}

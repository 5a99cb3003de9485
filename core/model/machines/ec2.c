/*
 * EC2's FAMILY.SIZE. The figures are those of DescribeInstanceTypes as moto
 * 5.1.22 records it, read in December 2026; `make acceptance` compares them.
 */
#include <string.h>

#include "core/model/machines/table.h"

#define X86 ARCHITECTURE_X86
#define ARM ARCHITECTURE_ARM

static const struct family {
    const char *names;
    enum architecture architecture;
    double gib_per_vcpu; /* 0 if all of its types are odd. */
    double metal_vcpus;  /* Of the size `metal`, if it has one. */
} families[] = {
    { "c3 c4", X86, 1.9, 0 },
    { "c5a c5ad c7a c7i c7i-flex c8a c8i c8i-flex c8id inf1 vt1", X86, 2, 0 },
    { "c5 c5d", X86, 2, 96 },
    { "c6i c6id c6in", X86, 2, 128 },
    { "c6a", X86, 2, 192 },
    { "c5n", X86, 2.6, 72 },
    { "m1 m3", X86, 3.8, 0 },
    { "d3en g4ad g5 g6 g6f h1 inf2 m4 m5a m5ad m7a m7i m7i-flex m8a m8azn "
      "m8i m8i-flex m8id t2 t3 t3a trn1 trn1n",
      X86, 4, 0 },
    { "m5zn", X86, 4, 48 },
    { "g4dn m5 m5d m5dn m5n", X86, 4, 96 },
    { "m6i m6id m6idn m6in", X86, 4, 128 },
    { "m6a", X86, 4, 192 },
    { "d2 i2 i3 p3 r3 r4", X86, 7.6, 0 },
    { "d3 dl1 dl2q g6e g7e gr6 gr6f i7i i7ie p3dn r5a r5ad r7a r7i r7iz "
      "r8a r8i r8i-flex r8id",
      X86, 8, 0 },
    { "z1d", X86, 8, 48 },
    { "i3en r5 r5b r5d r5dn r5n", X86, 8, 96 },
    { "i4i r6i r6id r6idn r6in", X86, 8, 128 },
    { "r6a", X86, 8, 192 },
    { "f2 p5 p5e p5en p6-b200 trn2", X86, 10.7, 0 },
    { "p4d p4de", X86, 12, 0 },
    { "u-3tb1 u-6tb1 u7i-12tb u7i-6tb", X86, 13.7, 0 },
    { "f1 x1", X86, 15.2, 0 },
    { "x8i", X86, 16, 0 },
    { "x2idn", X86, 16, 128 },
    { "u7i-8tb u7in-16tb", X86, 18.3, 0 },
    { "p6-b300", X86, 21.3, 0 },
    { "u7in-24tb", X86, 27.4, 0 },
    { "x1e", X86, 30.5, 0 },
    { "x8aedz", X86, 32, 0 },
    { "x2iezn", X86, 32, 48 },
    { "x2iedn", X86, 32, 128 },
    { "u7in-32tb", X86, 36.6, 0 },
    { "c1 hpc6a hpc6id hpc7a hpc8a m2 mac1 t1", X86, 0, 0 },
    { "c6gn c8g c8gb c8gd c8gn", ARM, 2, 0 },
    { "a1", ARM, 2, 16 },
    { "c6g c6gd c7g c7gd c7gn g5g", ARM, 2, 64 },
    { "im4gn m8g m8gb m8gd m8gn t4g", ARM, 4, 0 },
    { "m6g m6gd m7g m7gd", ARM, 4, 64 },
    { "is4gen", ARM, 6, 0 },
    { "i4g i8g i8ge r8g r8gb r8gd r8gn", ARM, 8, 0 },
    { "r6g r6gd r7g r7gd", ARM, 8, 64 },
    { "x8g", ARM, 16, 0 },
    { "x2gd", ARM, 16, 64 },
    { "hpc7g mac-m4 mac-m4max mac-m4pro mac2 mac2-m1ultra mac2-m2 "
      "mac2-m2pro",
      ARM, 0, 0 },
};

static const struct odd_type odd_types[] = {
    { "t2.nano", { 1, 0.5 } },
    { "t1.micro", { 1, 0.6 } },
    { "t2.micro", { 1, 1 } },
    { "m1.small", { 1, 1.7 } },
    { "t2.small", { 1, 2 } },
    { "t3.nano t3a.nano t4g.nano", { 2, 0.5 } },
    { "t3.micro t3a.micro t4g.micro", { 2, 1 } },
    { "c1.medium", { 2, 1.7 } },
    { "t3.small t3a.small t4g.small", { 2, 2 } },
    { "t2.medium t3.medium t3a.medium t4g.medium", { 2, 4 } },
    { "m2.xlarge", { 2, 17.1 } },
    { "m2.2xlarge", { 4, 34.2 } },
    { "c1.xlarge", { 8, 7 } },
    { "mac2.metal", { 8, 16 } },
    { "mac2-m2.metal", { 8, 24 } },
    { "m2.4xlarge", { 8, 68.4 } },
    { "mac-m4.metal", { 10, 24 } },
    { "mac1.metal mac2-m2pro.metal", { 12, 32 } },
    { "mac-m4pro.metal", { 14, 48 } },
    { "hpc7g.4xlarge mac-m4max.metal", { 16, 128 } },
    { "p5.4xlarge", { 16, 256 } },
    { "mac2-m1ultra.metal", { 20, 128 } },
    { "hpc7a.12xlarge", { 24, 768 } },
    { "hpc7g.8xlarge", { 32, 128 } },
    { "c4.8xlarge", { 36, 60 } },
    { "d2.8xlarge", { 36, 244 } },
    { "g7e.12xlarge", { 48, 512 } },
    { "hpc7a.24xlarge", { 48, 768 } },
    { "hpc7g.16xlarge", { 64, 128 } },
    { "hpc6id.32xlarge", { 64, 1024 } },
    { "hpc6a.48xlarge", { 96, 384 } },
    { "hpc7a.48xlarge", { 96, 768 } },
    { "g7e.24xlarge", { 96, 1024 } },
    { "hpc7a.96xlarge hpc8a.96xlarge", { 192, 768 } },
    { "g7e.48xlarge", { 192, 2048 } },
    { "u-6tb1.56xlarge", { 224, 6144 } },
};

static const struct family *family_of(const char *type)
{
    const char *dot = type != NULL ? strchr(type, '.') : NULL;

    return dot != NULL ? FIND_ROW(families, type, (size_t)(dot - type)) : NULL;
}

/* From the fifth generation on, c, m and r keep their ratios, except c5n. */
static const struct family *usual_family(const char *type)
{
    static const struct family usual[] = {
        { "c", ARCHITECTURE_UNKNOWN, 2, 0 },
        { "m", ARCHITECTURE_UNKNOWN, 4, 0 },
        { "r", ARCHITECTURE_UNKNOWN, 8, 0 },
    };
    const struct family *family = FIND_ROW(usual, type, strnlen(type, 1));

    if (family == NULL || type[1] < '5' || type[1] > '9')
        return NULL;

    size_t letters = strspn(type + 2, "abcdefghijklmnopqrstuvwxyz-");
    return letters > 0 && type[2 + letters] == '.' ? family : NULL;
}

static double vcpus_of(const struct family *family, const char *size)
{
    static const char metal[] = "metal-";
    const char *unit = "xlarge";

    if (strcmp(size, "medium") == 0)
        return 1;
    if (strcmp(size, "large") == 0)
        return 2;
    if (strcmp(size, "xlarge") == 0)
        return 4;
    if (strcmp(size, "metal") == 0)
        return family->metal_vcpus;
    if (strncmp(size, metal, strlen(metal)) == 0) {
        size += strlen(metal);
        unit = "xl";
    }

    double multiple = machine_number(&size);
    return strcmp(size, unit) == 0 ? 4 * multiple : 0;
}

struct machine ec2_machine(const char *type)
{
    const struct odd_type *odd = FIND_ROW(odd_types, type, strlen(type));
    if (odd != NULL)
        return odd->machine;

    const struct family *family = family_of(type);
    if (family == NULL)
        family = usual_family(type);
    if (family == NULL)
        return UNKNOWN_MACHINE;

    double vcpus = vcpus_of(family, strchr(type, '.') + 1);
    return (struct machine){ vcpus, vcpus * family->gib_per_vcpu };
}

enum architecture ec2_architecture(const char *type)
{
    const struct family *family = family_of(type);

    return family != NULL ? family->architecture : ARCHITECTURE_UNKNOWN;
}

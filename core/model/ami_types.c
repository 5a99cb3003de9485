/*
 * The names are those of AMITypes in the EKS API as botocore 1.43.107 has it,
 * read in December 2026. The end of AL2 is from EKS's own error message.
 */
#include "core/model/ami_types.h"

#include "base/text.h"

#define X86 ARCHITECTURE_X86
#define ARM ARCHITECTURE_ARM

#define LAST_MINOR_OF_AL2 32

/* The default comes first. */
static const struct ami_type types[] = {
    { "AL2023_x86_64_STANDARD", AMI_AL2023, X86, "" },
    { "AL2023_ARM_64_STANDARD", AMI_AL2023, ARM, "" },
    { "AL2023_x86_64_NVIDIA", AMI_AL2023, X86, "nvidia" },
    { "AL2023_ARM_64_NVIDIA", AMI_AL2023, ARM, "nvidia" },
    { "AL2023_x86_64_NEURON", AMI_AL2023, X86, "neuron" },
    { "AL2_x86_64", AMI_AL2, X86, "" },
    { "AL2_ARM_64", AMI_AL2, ARM, "" },
    { "AL2_x86_64_GPU", AMI_AL2, X86, "nvidia" },
    { "BOTTLEROCKET_x86_64", AMI_BOTTLEROCKET, X86, "" },
    { "BOTTLEROCKET_ARM_64", AMI_BOTTLEROCKET, ARM, "" },
    { "BOTTLEROCKET_x86_64_FIPS", AMI_BOTTLEROCKET, X86, "fips" },
    { "BOTTLEROCKET_ARM_64_FIPS", AMI_BOTTLEROCKET, ARM, "fips" },
    { "BOTTLEROCKET_x86_64_NVIDIA", AMI_BOTTLEROCKET, X86, "nvidia" },
    { "BOTTLEROCKET_ARM_64_NVIDIA", AMI_BOTTLEROCKET, ARM, "nvidia" },
    { "BOTTLEROCKET_x86_64_NVIDIA_FIPS", AMI_BOTTLEROCKET, X86, "nvidia fips" },
    { "BOTTLEROCKET_ARM_64_NVIDIA_FIPS", AMI_BOTTLEROCKET, ARM, "nvidia fips" },
    { "WINDOWS_CORE_2019_x86_64", AMI_WINDOWS, X86, "core 2019" },
    { "WINDOWS_FULL_2019_x86_64", AMI_WINDOWS, X86, "full 2019" },
    { "WINDOWS_CORE_2022_x86_64", AMI_WINDOWS, X86, "core 2022" },
    { "WINDOWS_FULL_2022_x86_64", AMI_WINDOWS, X86, "full 2022" },
    { "WINDOWS_CORE_2025_x86_64", AMI_WINDOWS, X86, "core 2025" },
    { "WINDOWS_FULL_2025_x86_64", AMI_WINDOWS, X86, "full 2025" },
};

const struct ami_type *ami_type_find(const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(types); i++) {
        if (text_equal(types[i].name, name))
            return &types[i];
    }
    return NULL;
}

const struct ami_type *ami_type_default(void)
{
    return &types[0];
}

int ami_type_last_minor(const struct ami_type *type)
{
    return type->family == AMI_AL2 ? LAST_MINOR_OF_AL2 : 0;
}

const struct ami_type *ami_type_for(const struct ami_type *type,
                                    enum architecture architecture, int minor)
{
    enum ami_family family =
        ami_type_has_ended(type, minor) ? AMI_AL2023 : type->family;

    for (size_t i = 0; i < ARRAY_LEN(types); i++) {
        if (types[i].family == family &&
            types[i].architecture == architecture &&
            text_equal(types[i].variant, type->variant))
            return &types[i];
    }
    return NULL;
}

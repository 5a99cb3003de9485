/*
 * The public modules that are understood from their call alone. Each ignores
 * the desired size: terraform-aws-modules/eks in every release from 18.0.0 to
 * 21.19.0, and cloudposse/eks-node-group from 0.4.2 to 3.4.0.
 */
#ifndef CORE_INPUTS_COMMON_MODULES_H
#define CORE_INPUTS_COMMON_MODULES_H

enum common_module {
    COMMON_NONE,
    COMMON_EKS,
    COMMON_EKS_MANAGED, /* Its submodules, which may be called directly. */
    COMMON_EKS_SELF_MANAGED,
    COMMON_CLOUDPOSSE,
};

/* By a call's `source`, from a registry or from GitHub. Accepts NULL. */
enum common_module common_module_of(const char *source);

#endif

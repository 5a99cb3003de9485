/* Prints the vCPUs, GiB and architecture that the table gives each argument. */
#include <stdio.h>

#include "core/model/machines.h"

int main(int argc, char **argv)
{
    static const char *const architectures[] = {
        [ARCHITECTURE_UNKNOWN] = "unknown",
        [ARCHITECTURE_X86] = "x86_64",
        [ARCHITECTURE_ARM] = "arm64",
    };

    for (int i = 1; i < argc; i++) {
        struct machine machine = machine_lookup(CLOUD_AWS, argv[i]);

        printf("%g %g %s\n", machine.vcpus, machine.gib,
               architectures[ec2_architecture(argv[i])]);
    }
    return 0;
}

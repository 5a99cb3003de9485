/* Finds the clouds' resize commands in a shell script, which it never runs. */
#ifndef CORE_INPUTS_SOURCE_RESIZE_COMMAND_H
#define CORE_INPUTS_SOURCE_RESIZE_COMMAND_H

#include <stdint.h>

/* Stands in a script for text that is not known. */
#define UNKNOWN_TEXT "\x01"

struct resize_command {
    const char *kind;           /* Its id. */
    const char *cluster, *name; /* NULL where the script has UNKNOWN_TEXT. */
    int32_t nodes;
};

/* Lends each to `take`. A script that tests a condition has none for certain.
 */
void resize_commands_in(const char *script,
                        void (*take)(void *context,
                                     const struct resize_command *command),
                        void *context);

#endif

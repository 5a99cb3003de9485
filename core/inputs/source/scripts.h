/* Provisioners and actions that resize a group behind its resource's back. */
#ifndef CORE_INPUTS_SOURCE_SCRIPTS_H
#define CORE_INPUTS_SOURCE_SCRIPTS_H

#include "core/inputs/source/tree.h"

/* Gives groups their `script`. Without a tree, only actions can be read. */
void scripts_find(struct plan *plan, struct tree *tree);

#endif

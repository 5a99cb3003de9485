/* Finds the repository that a diff is of, above a root module on this disk. */
#ifndef CLI_CHECKOUT_H
#define CLI_CHECKOUT_H

#include "core/inputs/source/bundle.h"

/*
 * Sets the checkout of a bundle that has a diff, if it can be found. `root` is
 * from realpath().
 */
void checkout_find(struct bundle *bundle, const char *root);

#endif

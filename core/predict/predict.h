/* Joins the parts of a plan, and works out what its apply will do. */
#ifndef CORE_PREDICT_PREDICT_H
#define CORE_PREDICT_PREDICT_H

#include "core/model/plan.h"

/* Gives every group its cluster, its prediction and its effects. Call once. */
void predict_plan(struct plan *plan);

#endif

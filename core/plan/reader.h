/* Makes a plan from the bytes of a file, which it never holds whole. */
#ifndef CORE_PLAN_READER_H
#define CORE_PLAN_READER_H

#include "core/plan/plan.h"

struct plan_reader;

/* Fills `plan`, which starts as `{ 0 }` and outlives the reader. */
struct plan_reader *plan_reader_new(struct plan *plan);
void plan_reader_free(struct plan_reader *reader);

/* After a failure, only free the reader and the plan. */
MUST_USE bool plan_reader_feed(struct plan_reader *reader, const char *bytes,
                               size_t len, struct error *err);

/* On success every group has its cluster and its prediction. */
MUST_USE bool plan_reader_finish(struct plan_reader *reader, struct error *err);

/* The plan's included. */
size_t plan_reader_kept_bytes(const struct plan_reader *reader);

#endif

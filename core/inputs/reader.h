/* Makes a plan from the bytes of a file, which it never holds whole. */
#ifndef CORE_INPUTS_READER_H
#define CORE_INPUTS_READER_H

#include "core/model/plan.h"

struct plan_reader;

/* Fills `plan`, which starts as `{ 0 }` and outlives the reader. */
struct plan_reader *plan_reader_new(struct plan *plan);
void plan_reader_free(struct plan_reader *reader);

/* After a failure, only free the reader and the plan. */
MUST_USE bool plan_reader_feed(struct plan_reader *reader, const char *bytes,
                               size_t len, struct error *err);

/* On success the plan is ready for predict_plan(). */
MUST_USE bool plan_reader_finish(struct plan_reader *reader, struct error *err);

/* The plan's included. */
size_t plan_reader_kept_bytes(const struct plan_reader *reader);

#endif

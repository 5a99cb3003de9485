/* Makes a plan from the bytes of a file, which it never holds whole. */
#ifndef CORE_INPUTS_READER_H
#define CORE_INPUTS_READER_H

#include "core/model/plan.h"

struct plan_reader;

/* Fills `plan`, which starts as `{ 0 }` and outlives the reader. */
struct plan_reader *plan_reader_new(struct plan *plan);
void plan_reader_free(struct plan_reader *reader);

/* Takes a finished plan that another follows, and gives the next one to fill.
 */
typedef struct plan *plan_taker(void *context);

/* Without this, a second plan in the input is an error. */
void plan_reader_allow_several(struct plan_reader *reader, plan_taker *take,
                               void *context);

/* After a failure, only free the reader and the plan. */
MUST_USE bool plan_reader_feed(struct plan_reader *reader, const char *bytes,
                               size_t len, struct error *err);

/* On success the plan is ready for predict_plan(). */
MUST_USE bool plan_reader_finish(struct plan_reader *reader, struct error *err);

/* The plan's included. */
size_t plan_reader_kept_bytes(const struct plan_reader *reader);

#endif

/* What each entry of a policy matches in some plans, so that typos show. */
#ifndef CORE_JUDGE_SURVEY_H
#define CORE_JUDGE_SURVEY_H

#include "base/buffer.h"
#include "core/judge/judgement.h"
#include "core/judge/policy.h"

struct survey;

/* Borrows `policy`. `now` is in seconds since 1970. */
struct survey *survey_new(const struct policy *policy, int64_t now);
void survey_free(struct survey *survey);

/*
 * Takes in a plan that was judged under that very policy. `name` is NULL if it
 * is the only one, and `workspace` if it has none.
 */
void survey_add(struct survey *survey, const struct judgement *judgement,
                const char *name, const char *workspace);

/*
 * Writes a paragraph for each entry, and returns how many match nothing. With
 * `has_every_workspace`, an entry for a workspace that was not seen is one.
 */
size_t survey_write(const struct survey *survey, bool has_every_workspace,
                    struct buffer *out);

#endif

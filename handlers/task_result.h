/* Words a verdict for HCP Terraform. Free a result with tfc_result_free(). */
#ifndef HANDLERS_TASK_RESULT_H
#define HANDLERS_TASK_RESULT_H

#include "base/error.h"
#include "clients/tfc/notice.h"
#include "clients/tfc/result.h"
#include "core/judge/judgement.h"

/* The message stands alone, since Terraform's CLI shows no outcomes. */
struct tfc_result *task_result_from_judgement(const struct judgement *judgement,
                                              const struct tfc_notice *notice);

/* Always failed. `advice` is a sentence, or NULL. */
struct tfc_result *task_result_from_error(const struct error *err,
                                          const char *advice);

#endif

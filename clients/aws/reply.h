/* What came of one call, and whether another attempt could do better. */
#ifndef CLIENTS_AWS_REPLY_H
#define CLIENTS_AWS_REPLY_H

#include <curl/curl.h>
#include <stdbool.h>

#include "base/buffer.h"
#include "base/error.h"

#define AWS_MAX_ANSWER_MIB 2

enum aws_outcome {
    AWS_ANSWERED,
    AWS_NOT_FOUND,
    AWS_DENIED,
    AWS_BAD_CREDENTIALS,
    AWS_THROTTLED,
    AWS_UNAVAILABLE,
    AWS_FAILED,
};

struct aws_reply {
    enum aws_outcome outcome;
    bool had_no_effect;        /* Every attempt was answered with a refusal. */
    const struct buffer *body; /* Borrowed; NULL unless AWS_ANSWERED. */
    struct error failure;      /* Otherwise. Holds no secret. */
};

/* `error_type` is the x-amzn-ErrorType header, or NULL. */
void aws_reply_from_answer(struct aws_reply *reply, long status,
                           const char *error_type, const struct buffer *body);

/* For a transfer that ended without a whole answer. */
void aws_reply_from_failure(struct aws_reply *reply, CURLcode code,
                            const char *url);

static inline bool aws_reply_is_transient(const struct aws_reply *reply)
{
    return reply->outcome == AWS_THROTTLED || reply->outcome == AWS_UNAVAILABLE;
}

/* True if there is an answer to read. Otherwise `err` says why not. */
MUST_USE bool aws_reply_check(const struct aws_reply *reply, struct error *err);

#endif

#include "clients/aws/credentials.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/alloc.h"
#include "base/timestamp.h"
#include "clients/http.h"

static bool is_word(const char *text)
{
    return text != NULL && http_is_header_word(text);
}

static void replace(struct aws_credentials *credentials, const char *key_id,
                    const char *secret, const char *session_token,
                    int64_t expires)
{
    aws_credentials_clear(credentials);
    credentials->key_id = xstrdup(key_id);
    credentials->secret = xstrdup(secret);
    if (session_token != NULL)
        credentials->session_token = xstrdup(session_token);
    credentials->expires = expires;
}

bool aws_credentials_set(struct aws_credentials *credentials,
                         const char *key_id, const char *secret,
                         const char *session_token)
{
    if (!is_word(key_id) || !is_word(secret) ||
        (session_token != NULL && !is_word(session_token)))
        return false;
    replace(credentials, key_id, secret, session_token, INT64_MAX);
    return true;
}

bool aws_credentials_accept(struct aws_credentials *credentials,
                            const char *key_id, const char *secret,
                            const char *session_token, const char *expiration,
                            struct error *err)
{
    int64_t expires;

    if (!is_word(key_id) || !is_word(secret) || !is_word(session_token) ||
        expiration == NULL || !timestamp_parse(expiration, &expires))
        return error_set(err, ERROR_MALFORMED,
                         "the answer holds no usable credentials");
    if (expires <= time(NULL))
        return error_set(err, ERROR_UNAUTHORIZED,
                         "the credentials had expired on arrival, by this "
                         "machine's clock");
    replace(credentials, key_id, secret, session_token, expires);
    return true;
}

void aws_credentials_copy(struct aws_credentials *to,
                          const struct aws_credentials *from)
{
    replace(to, from->key_id, from->secret, from->session_token, from->expires);
}

static void wipe(char *secret)
{
    if (secret != NULL)
        explicit_bzero(secret, strlen(secret));
    free(secret);
}

void aws_credentials_clear(struct aws_credentials *credentials)
{
    free(credentials->key_id);
    wipe(credentials->secret);
    wipe(credentials->session_token);
    *credentials = (struct aws_credentials){ 0 };
}

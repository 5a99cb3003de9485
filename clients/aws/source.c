#include "clients/aws/source.h"

#include <ctype.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/text.h"
#include "clients/aws/arn.h"
#include "clients/aws/container.h"
#include "clients/aws/environment.h"
#include "clients/aws/sts.h"

#define MAX_TOKEN_BYTES (32 * KIB)

static char *copy_variable(const char *name)
{
    const char *value = aws_variable(name);

    return value != NULL ? xstrdup(value) : NULL;
}

static bool load_environment(struct aws_source *source, struct error *err)
{
    source->kind = AWS_SOURCE_ENVIRONMENT;
    if (!aws_credentials_set(&source->fixed, aws_variable("AWS_ACCESS_KEY_ID"),
                             aws_variable("AWS_SECRET_ACCESS_KEY"),
                             aws_variable("AWS_SESSION_TOKEN")))
        return error_set(err, ERROR_BAD_REQUEST,
                         "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY must "
                         "both be set, and neither they nor AWS_SESSION_TOKEN "
                         "may hold a space or a line break");
    return true;
}

/* A plan has no say in where the identity token goes. */
static const char *sts_region(const struct aws_partition *partition)
{
    const char *region = aws_variable("AWS_REGION");

    if (region == NULL)
        region = aws_variable("AWS_DEFAULT_REGION");
    return region != NULL && aws_partition_of_region(region) == partition
               ? region
               : partition->default_region;
}

static bool load_web_identity(struct aws_source *source,
                              const struct aws_endpoints *endpoints,
                              struct error *err)
{
    struct buffer url = { 0 };

    source->kind = AWS_SOURCE_WEB_IDENTITY;
    source->role_arn = copy_variable("AWS_ROLE_ARN");
    source->session_name = copy_variable("AWS_ROLE_SESSION_NAME");
    if (source->session_name == NULL)
        source->session_name = xstrdup(STS_SESSION_NAME);

    const struct aws_partition *partition =
        aws_partition_of_role(source->role_arn);
    if (partition == NULL)
        return error_set(err, ERROR_BAD_REQUEST,
                         "AWS_WEB_IDENTITY_TOKEN_FILE is set, so AWS_ROLE_ARN "
                         "must be an IAM role's ARN");
    aws_endpoints_add_url(endpoints, AWS_STS, sts_region(partition), &url);
    source->url = buffer_release(&url);
    return true;
}

static bool load_container(struct aws_source *source, struct error *err)
{
    if (!container_find_url(&source->url, err))
        return false;
    if (source->url != NULL) {
        source->kind = AWS_SOURCE_CONTAINER;
        source->token = copy_variable("AWS_CONTAINER_AUTHORIZATION_TOKEN");
        source->token_file =
            copy_variable("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE");
    }
    return true;
}

bool aws_source_load(struct aws_source *source,
                     const struct aws_endpoints *endpoints, struct error *err)
{
    if (aws_variable("AWS_ACCESS_KEY_ID") != NULL ||
        aws_variable("AWS_SECRET_ACCESS_KEY") != NULL)
        return load_environment(source, err);

    source->token_file = copy_variable("AWS_WEB_IDENTITY_TOKEN_FILE");
    if (source->token_file != NULL)
        return load_web_identity(source, endpoints, err);
    return load_container(source, err);
}

void aws_source_free(struct aws_source *source)
{
    aws_credentials_clear(&source->fixed);
    free(source->url);
    free(source->token_file);
    free(source->token);
    free(source->role_arn);
    free(source->session_name);
}

struct fetch {
    const struct aws_source *source;
    struct buffer token;
    struct aws_credentials *credentials;
    struct error *err;
    bool ok;
};

static bool read_token(const struct aws_source *source, struct buffer *token,
                       struct error *err)
{
    if (source->token_file != NULL) {
        if (!file_read_text(source->token_file, MAX_TOKEN_BYTES, token, err))
            return false;
    } else if (source->token != NULL) {
        buffer_add(token, source->token);
    } else {
        return true;
    }

    while (token->len > 0 &&
           isspace((unsigned char)token->bytes[token->len - 1]))
        buffer_truncate(token, token->len - 1);
    if (token->len == 0 || strpbrk(token->bytes, "\r\n") != NULL)
        return error_set(err, ERROR_MALFORMED, "%s must hold one line",
                         source->token_file != NULL
                             ? source->token_file
                             : "AWS_CONTAINER_AUTHORIZATION_TOKEN");
    return true;
}

static bool write_request(void *context, size_t index,
                          struct aws_request *request)
{
    const struct fetch *fetch = context;
    const struct aws_source *source = fetch->source;

    (void)index;
    buffer_add(&request->url, source->url);
    request->single_attempt = aws_credentials_held(fetch->credentials);
    if (source->kind == AWS_SOURCE_WEB_IDENTITY) {
        sts_write(request, STS_ASSUME_ROLE_WITH_WEB_IDENTITY, source->role_arn,
                  source->session_name);
        aws_request_add_field(request, "WebIdentityToken", fetch->token.bytes);
    } else {
        request->authorization = fetch->token.bytes;
        /* A proxy would read the credentials, and its "local" is not ours. */
        request->bypasses_proxy = text_starts_with(source->url, "http://");
    }
    return true;
}

static void read_reply(void *context, size_t index,
                       const struct aws_reply *reply)
{
    struct fetch *fetch = context;

    (void)index;
    if (fetch->source->kind == AWS_SOURCE_WEB_IDENTITY)
        fetch->ok =
            sts_read(reply, STS_ASSUME_ROLE_WITH_WEB_IDENTITY,
                     fetch->source->role_arn, fetch->credentials, fetch->err);
    else
        fetch->ok = container_read(reply, fetch->credentials, fetch->err);
}

bool aws_source_fetch(const struct aws_source *source,
                      struct aws_session *session,
                      struct aws_credentials *credentials, struct error *err)
{
    struct fetch fetch = { source, { 0 }, credentials, err, false };
    const struct aws_batch batch = { 1, &fetch, write_request, read_reply };

    if (source->kind == AWS_SOURCE_NONE)
        return error_set(err, ERROR_UNAUTHORIZED,
                         "there are no AWS credentials: set AWS_ACCESS_KEY_ID "
                         "(`aws configure export-credentials` gives a "
                         "profile's), or use a web identity or container role");
    if (source->kind == AWS_SOURCE_ENVIRONMENT) {
        aws_credentials_copy(credentials, &source->fixed);
        return true;
    }
    if (read_token(source, &fetch.token, err))
        aws_session_run(session, &batch);
    buffer_free(&fetch.token);
    return fetch.ok;
}

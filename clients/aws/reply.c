#include "clients/aws/reply.h"

#include <ctype.h>
#include <jansson.h>

#include "base/text.h"
#include "clients/aws/xml.h"

#define CODE_SIZE 48

static const struct {
    const char *code;
    enum aws_outcome outcome;
} known_codes[] = {
    { "ResourceNotFoundException", AWS_NOT_FOUND },
    { "AccessDenied", AWS_DENIED },
    { "AccessDeniedException", AWS_DENIED },
    { "ExpiredToken", AWS_BAD_CREDENTIALS },
    { "ExpiredTokenException", AWS_BAD_CREDENTIALS },
    { "InvalidClientTokenId", AWS_BAD_CREDENTIALS },
    { "InvalidIdentityToken", AWS_BAD_CREDENTIALS },
    { "InvalidSignatureException", AWS_BAD_CREDENTIALS },
    { "SignatureDoesNotMatch", AWS_BAD_CREDENTIALS },
    { "UnrecognizedClientException", AWS_BAD_CREDENTIALS },
    { "RequestLimitExceeded", AWS_THROTTLED },
    { "Throttling", AWS_THROTTLED },
    { "ThrottlingException", AWS_THROTTLED },
    { "TooManyRequestsException", AWS_THROTTLED },
    { "IDPCommunicationError", AWS_UNAVAILABLE },
};

static const char *const phrases[] = {
    [AWS_NOT_FOUND] = "the group was not found",
    [AWS_DENIED] = "access was denied",
    [AWS_BAD_CREDENTIALS] = "the credentials were refused",
    [AWS_THROTTLED] = "the call was throttled",
    [AWS_UNAVAILABLE] = "the service is unavailable",
    [AWS_FAILED] = "the call failed",
};

static enum aws_outcome classify(long status, const char *code)
{
    for (size_t i = 0; i < ARRAY_LEN(known_codes); i++) {
        if (text_equal(code, known_codes[i].code))
            return known_codes[i].outcome;
    }
    if (status == 401 || status == 403)
        return AWS_DENIED;
    if (status == 429)
        return AWS_THROTTLED;
    return status >= 500 && status != 501 ? AWS_UNAVAILABLE : AWS_FAILED;
}

/* A code may be dressed as "namespace#Code:url". */
static void copy_code(const char *text, char code[static CODE_SIZE])
{
    size_t prefix = strcspn(text, "#:"), len = 0;

    if (text[prefix] == '#')
        text += prefix + 1;
    for (; len < CODE_SIZE - 1 && isalnum((unsigned char)text[len]); len++)
        code[len] = text[len];
    code[len] = '\0';
}

static const char *code_in_json(const json_t *error)
{
    const char *type = json_string_value(json_object_get(error, "__type"));

    return type != NULL ? type
                        : json_string_value(json_object_get(error, "code"));
}

/*
 * Only the code is kept. The message beside it can quote the signed request,
 * session token and all.
 */
static void read_code(const char *error_type, const struct buffer *body,
                      char code[static CODE_SIZE])
{
    struct xml_field field = { .name = "Code" };
    json_t *json = json_loadb(buffer_text(body), body->len, 0, NULL);

    if (error_type != NULL)
        copy_code(error_type, code);
    else if (code_in_json(json) != NULL)
        copy_code(code_in_json(json), code);
    else if (xml_pick(body, "Error", &field, 1))
        copy_code(buffer_text(&field.text), code);
    xml_fields_free(&field, 1);
    json_decref(json);
}

void aws_reply_from_answer(struct aws_reply *reply, long status,
                           const char *error_type, const struct buffer *body)
{
    char code[CODE_SIZE] = "";

    if (status == 200) {
        *reply = (struct aws_reply){ .outcome = AWS_ANSWERED, .body = body };
        return;
    }
    read_code(error_type, body, code);
    *reply = (struct aws_reply){ .outcome = classify(status, code) };
    error_set(&reply->failure, ERROR_UNREADABLE, "%s (HTTP %ld%s%s)",
              phrases[reply->outcome], status, *code != '\0' ? " " : "", code);
}

static bool may_pass(CURLcode code)
{
    switch (code) {
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
    case CURLE_OPERATION_TIMEDOUT:
        return true;
    default:
        return false;
    }
}

void aws_reply_from_failure(struct aws_reply *reply, CURLcode code,
                            const char *url)
{
    const char *host = url + strcspn(url, "/");

    host += strspn(host, "/");
    *reply = (struct aws_reply){
        .outcome = may_pass(code) ? AWS_UNAVAILABLE : AWS_FAILED,
    };
    if (code == CURLE_WRITE_ERROR)
        error_set(&reply->failure, ERROR_TOO_LARGE,
                  "the answer is larger than %d MiB", AWS_MAX_ANSWER_MIB);
    else
        error_set(&reply->failure, ERROR_UNREADABLE, "no answer from %.*s (%s)",
                  (int)strcspn(host, "/?#"), host, curl_easy_strerror(code));
}

bool aws_reply_check(const struct aws_reply *reply, struct error *err)
{
    if (reply->outcome != AWS_ANSWERED)
        *err = reply->failure;
    return reply->outcome == AWS_ANSWERED;
}

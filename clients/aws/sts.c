#include "clients/aws/sts.h"

#include <stdio.h>

#include "clients/aws/xml.h"

void sts_write(struct aws_request *request, const char *action,
               const char *role_arn, const char *session_name)
{
    aws_request_add_field(request, "Action", action);
    aws_request_add_field(request, "Version", "2011-06-15");
    aws_request_add_field(request, "RoleArn", role_arn);
    aws_request_add_field(request, "RoleSessionName", session_name);
}

static bool read_credentials(const struct buffer *body, const char *action,
                             struct aws_credentials *credentials,
                             struct error *err)
{
    enum {
        KEY_ID,
        SECRET,
        TOKEN,
        EXPIRATION
    };
    struct xml_field fields[] = {
        [KEY_ID] = { .name = "AccessKeyId" },
        [SECRET] = { .name = "SecretAccessKey" },
        [TOKEN] = { .name = "SessionToken" },
        [EXPIRATION] = { .name = "Expiration" },
    };
    char parent[64];

    snprintf(parent, sizeof parent, "%sResult/Credentials", action);
    bool ok = xml_pick(body, parent, fields, ARRAY_LEN(fields))
                  ? aws_credentials_accept(
                        credentials, fields[KEY_ID].text.bytes,
                        fields[SECRET].text.bytes, fields[TOKEN].text.bytes,
                        fields[EXPIRATION].text.bytes, err)
                  : error_set(err, ERROR_MALFORMED, "the answer is malformed");

    xml_fields_free(fields, ARRAY_LEN(fields));
    return ok;
}

bool sts_read(const struct aws_reply *reply, const char *action,
              const char *role_arn, struct aws_credentials *credentials,
              struct error *err)
{
    struct error cause;

    if (aws_reply_check(reply, &cause) &&
        read_credentials(reply->body, action, credentials, &cause))
        return true;
    return error_set(err, cause.code, "%s for sts:%s on %s", cause.message,
                     action, role_arn);
}

#include "clients/aws/container.h"

#include <arpa/inet.h>
#include <jansson.h>

#include "base/alloc.h"
#include "base/text.h"
#include "clients/aws/environment.h"

#define RELATIVE_URI "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"
#define FULL_URI "AWS_CONTAINER_CREDENTIALS_FULL_URI"
#define ECS_AGENT "169.254.170.2"

static bool is_local(const char *host)
{
    static const char *const hosts[] = {
        "localhost", "[::1]", ECS_AGENT, "169.254.170.23", "[fd00:ec2::23]",
    };
    struct in_addr address;

    for (size_t i = 0; i < ARRAY_LEN(hosts); i++) {
        if (text_equal(host, hosts[i]))
            return true;
    }
    return inet_pton(AF_INET, host, &address) == 1 &&
           ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

static bool is_allowed(const char *text)
{
    CURLU *url = allocated(curl_url());
    char *host = NULL;
    char *user = NULL;
    bool ok = curl_url_set(url, CURLUPART_URL, text, 0) == CURLUE_OK &&
              curl_url_get(url, CURLUPART_USER, &user, 0) == CURLUE_NO_USER &&
              curl_url_get(url, CURLUPART_HOST, &host, 0) == CURLUE_OK &&
              (text_starts_with(text, "https://") ||
               (text_starts_with(text, "http://") && is_local(host)));

    curl_free(host);
    curl_free(user);
    curl_url_cleanup(url);
    return ok;
}

bool container_find_url(char **url, struct error *err)
{
    const char *relative = aws_variable(RELATIVE_URI);
    const char *full = aws_variable(FULL_URI);

    *url = NULL;
    if (relative != NULL) {
        struct buffer joined = { 0 };

        if (*relative != '/')
            return error_set(err, ERROR_BAD_REQUEST,
                             RELATIVE_URI " must start with a slash");
        buffer_printf(&joined, "http://" ECS_AGENT "%s", relative);
        *url = buffer_release(&joined);
    } else if (full != NULL) {
        if (!is_allowed(full))
            return error_set(err, ERROR_BAD_REQUEST,
                             FULL_URI " must be an https:// URL, or an http:// "
                                      "one for loopback or the ECS or EKS "
                                      "agent, with no user");
        *url = xstrdup(full);
    }
    return true;
}

static const char *member(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

bool container_read(const struct aws_reply *reply,
                    struct aws_credentials *credentials, struct error *err)
{
    struct error cause;
    bool ok = aws_reply_check(reply, &cause);

    if (ok) {
        json_t *answer =
            json_loadb(buffer_text(reply->body), reply->body->len, 0, NULL);

        ok = aws_credentials_accept(credentials, member(answer, "AccessKeyId"),
                                    member(answer, "SecretAccessKey"),
                                    member(answer, "Token"),
                                    member(answer, "Expiration"), &cause);
        json_decref(answer);
    }
    return ok ||
           error_set(err, cause.code, "the container gave no credentials: %s",
                     cause.message);
}

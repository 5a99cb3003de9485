#include "clients/aws/request.h"

#include <stdio.h>

#include "base/alloc.h"
#include "clients/http.h"

void aws_request_aim(struct aws_request *request,
                     const struct aws_endpoints *endpoints,
                     enum aws_service service, const char *region)
{
    request->service = service;
    request->region = region;
    aws_endpoints_add_url(endpoints, service, region, &request->url);
}

void aws_request_add_field(struct aws_request *request, const char *name,
                           const char *value)
{
    char *escaped = allocated(curl_easy_escape(NULL, value, 0));

    buffer_printf(&request->form, "%s%s=%s", request->form.len > 0 ? "&" : "",
                  name, escaped);
    curl_free(escaped);
}

/*
 * libcurl 7 signs the path and the query as they are sent, not in AWS's
 * canonical form. So paths here need no escaping, and values go in a form.
 */
static void sign(const struct aws_request *request, CURL *handle,
                 struct curl_slist **headers)
{
    const struct aws_credentials *signer = request->signer;
    char scope[96];

    /* Left out, the region and the service are guessed from the host name. */
    snprintf(scope, sizeof scope, "aws:amz:%s:%s", request->region,
             aws_service_name(request->service));
    curl_easy_setopt(handle, CURLOPT_AWS_SIGV4, scope);
    curl_easy_setopt(handle, CURLOPT_USERNAME, signer->key_id);
    curl_easy_setopt(handle, CURLOPT_PASSWORD, signer->secret);
    if (signer->session_token != NULL)
        http_add_header(headers, "X-Amz-Security-Token: %s",
                        signer->session_token);
}

void aws_request_apply(const struct aws_request *request, CURL *handle,
                       struct curl_slist **headers)
{
    curl_easy_setopt(handle, CURLOPT_URL, buffer_text(&request->url));
    if (request->form.len > 0) {
        curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request->form.bytes);
        http_add_header(
            headers, "Content-Type: %s",
            request->is_json
                ? "application/json"
                : "application/x-www-form-urlencoded; charset=utf-8");
    }
    if (request->signer != NULL)
        sign(request, handle, headers);
    if (request->authorization != NULL)
        http_add_header(headers, "Authorization: %s", request->authorization);
    if (request->bypasses_proxy)
        curl_easy_setopt(handle, CURLOPT_PROXY, "");
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, *headers);
}

void aws_request_clear(struct aws_request *request)
{
    buffer_free(&request->url);
    buffer_free(&request->form);
    *request = (struct aws_request){ 0 };
}

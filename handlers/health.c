/* GET /healthz and GET /readyz. */
#include "handlers/routes.h"
#include "server/server.h"

static void answer_liveness(struct request *request)
{
    request_answer_text(request, HTTP_OK, "ok");
}

static void answer_readiness(struct request *request)
{
    if (server_phase(request_server(request)) == SERVER_READY)
        request_answer_text(request, HTTP_OK, "ready");
    else
        request_refuse_because(request, ERROR_BUSY,
                               "the server is shutting down");
}

const struct route route_liveness = {
    .method = "GET",
    .path = "/healthz",
    .is_probe = true,
    .end = answer_liveness,
};

const struct route route_readiness = {
    .method = "GET",
    .path = "/readyz",
    .is_probe = true,
    .end = answer_readiness,
};

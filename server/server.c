#include "server/server.h"

#include <gnutls/abstract.h>
#include <limits.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/thread.h"
#include "server/acceptor.h"
#include "server/private.h"

/* Half is for reading, which holds a whole TLS record. More buys nothing. */
#define CONNECTION_MEMORY_BYTES (64 * KIB)

/*
 * TLS 1.2 and 1.3, with forward secrecy and authenticated ciphers only. The
 * order is ours, because decrypting is a good part of what a check costs.
 */
#define TLS_PRIORITIES                                                         \
    "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2:-RSA:-CIPHER-ALL:"             \
    "+AES-128-GCM:+AES-256-GCM:+CHACHA20-POLY1305:%SERVER_PRECEDENCE"

static const union MHD_ConnectionInfo *about(struct MHD_Connection *http,
                                             enum MHD_ConnectionInfoType what)
{
    return MHD_get_connection_info(http, what);
}

static struct peer *peer_new(struct server *server, struct MHD_Connection *http)
{
    struct peer *peer = xcalloc(1, sizeof *peer);
    const struct sockaddr *address =
        about(http, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;

    getnameinfo(address,
                address->sa_family == AF_INET6 ? sizeof(struct sockaddr_in6)
                                               : sizeof(struct sockaddr_in),
                peer->address, sizeof peer->address, NULL, 0, NI_NUMERICHOST);
    peer->connection = connection_open(
        server->connections,
        about(http, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    if (server->options.certificates != NULL)
        peer->certificate = cert_store_attach(
            server->options.certificates,
            about(http, MHD_CONNECTION_INFO_GNUTLS_SESSION)->tls_session);
    return peer;
}

static void on_connection(void *server, struct MHD_Connection *http,
                          void **slot, enum MHD_ConnectionNotificationCode what)
{
    struct peer *peer = *slot;

    if (what == MHD_CONNECTION_NOTIFY_STARTED) {
        *slot = peer_new(server, http);
    } else if (peer != NULL) {
        connection_close(peer->connection);
        certificate_release(peer->certificate);
        free(peer);
        *slot = NULL;
    }
}

/* Left in, %00 would end the text early, and /a%00b would be taken for /a. */
static size_t unescape(void *context, struct MHD_Connection *http, char *text)
{
    size_t len = MHD_http_unescape(text);

    (void)context, (void)http;
    for (size_t i = 0; i < len; i++) {
        if (text[i] == '\0')
            text[i] = '\x7F';
    }
    return len;
}

/*
 * libmicrohttpd will not start without a source of certificates. peer_new()
 * gives each connection its own, so that a reload can free the old one safely.
 */
static int no_certificate(gnutls_session_t session,
                          const struct gnutls_cert_retr_st *wanted,
                          gnutls_pcert_st **chain, unsigned *chain_len,
                          gnutls_ocsp_data_st **ocsp, unsigned *ocsp_len,
                          gnutls_privkey_t *key, unsigned *flags)
{
    (void)session, (void)wanted, (void)chain, (void)chain_len;
    (void)ocsp, (void)ocsp_len, (void)key, (void)flags;
    return -1;
}

/*
 * poll(), not epoll: with epoll, libmicrohttpd 0.9.75 spins for as long as a
 * TLS handshake waits for its client, so one stalled client takes a whole core.
 */
static struct MHD_Daemon *start_daemon(struct server *server)
{
    const struct server_options *options = &server->options;
    const bool tls = options->certificates != NULL;
    struct MHD_OptionItem numbers[] = {
        { MHD_OPTION_THREAD_POOL_SIZE, (intptr_t)options->threads, NULL },
        { MHD_OPTION_THREAD_STACK_SIZE, THREAD_STACK_BYTES, NULL },
        /* The acceptor has the cap, and makes clients wait, not hang up. */
        { MHD_OPTION_CONNECTION_LIMIT, INT_MAX, NULL },
        { MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY_BYTES, NULL },
        { MHD_OPTION_CONNECTION_TIMEOUT, options->limits.idle_ms / 1000, NULL },
        { MHD_OPTION_END, 0, NULL },
    };

    /* clang-format off */
    return MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME |
            MHD_USE_NO_LISTEN_SOCKET | (tls ? MHD_USE_TLS : 0),
        0, NULL, NULL, dispatch_request, server,
        MHD_OPTION_ARRAY, numbers,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, server,
        MHD_OPTION_NOTIFY_COMPLETED, dispatch_completed, server,
        MHD_OPTION_UNESCAPE_CALLBACK, unescape, NULL,
        /* Without TLS, the list ends here. */
        tls ? MHD_OPTION_HTTPS_PRIORITIES : MHD_OPTION_END, TLS_PRIORITIES,
        MHD_OPTION_HTTPS_CERT_CALLBACK2, no_certificate,
        MHD_OPTION_END);
    /* clang-format on */
}

static bool start(struct server *server, struct error *err)
{
    server->connections = connections_new(&server->options.limits, err);
    if (server->connections == NULL)
        return false;
    server->daemon = start_daemon(server);
    if (server->daemon == NULL)
        return error_errno(err, "cannot start the HTTP server");
    server->acceptor = acceptor_new(server->options.socket, server->daemon,
                                    server->connections, err);
    return server->acceptor != NULL;
}

struct server *server_start(const struct server_options *options,
                            struct error *err)
{
    struct server *server = xcalloc(1, sizeof *server);

    server->options = *options;
    server->traffic = traffic_new(options->route_count);
    if (start(server, err))
        return server;
    server_stop(server);
    return NULL;
}

void server_stop(struct server *server)
{
    if (server == NULL)
        return;
    acceptor_free(server->acceptor);
    close(server->options.socket);
    if (server->daemon != NULL)
        MHD_stop_daemon(server->daemon);
    connections_free(server->connections);
    free(server->traffic);
    free(server);
}

void server_set_phase(struct server *server, enum server_phase phase)
{
    atomic_store(&server->phase, phase);
}

enum server_phase server_phase(const struct server *server)
{
    return atomic_load(&server->phase);
}

size_t server_unfinished_requests(const struct server *server)
{
    return atomic_load(&server->unfinished);
}

#include "server/listener.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/text.h"

#define MAX_PORT 65535

static bool parse_port(const char *text, unsigned *port)
{
    size_t digits = strspn(text, "0123456789");

    if (digits == 0 || digits > 5 || text[digits] != '\0')
        return false;
    *port = (unsigned)strtoul(text, NULL, 10);
    return *port <= MAX_PORT;
}

static bool parse_host(const char *text, size_t len,
                       struct listen_address *address)
{
    if (len > 2 && text[0] == '[' && text[len - 1] == ']') {
        text++;
        len -= 2;
    } else if (memchr(text, ':', len) != NULL) {
        return false;
    }
    if (len >= sizeof address->host)
        return false;
    if (len == 0)
        snprintf(address->host, sizeof address->host, "0.0.0.0");
    else
        snprintf(address->host, sizeof address->host, "%.*s", (int)len, text);
    return true;
}

bool listen_address_parse(const char *text, struct listen_address *address,
                          struct error *err)
{
    const char *colon = strrchr(text, ':');

    if (colon == NULL || !parse_port(colon + 1, &address->port) ||
        !parse_host(text, (size_t)(colon - text), address))
        return error_set(err, ERROR_BAD_REQUEST,
                         "--listen takes HOST:PORT, such as 0.0.0.0:8443 or "
                         "[::1]:8443, not \"%s\"",
                         text);
    return true;
}

void listen_address_write_url(const struct listen_address *address, bool tls,
                              struct buffer *out)
{
    const char *host = address->host;

    if (text_equal(host, "0.0.0.0") || text_equal(host, "::"))
        host = "127.0.0.1";
    bool ipv6 = strchr(host, ':') != NULL;
    buffer_printf(out, "%s://%s%s%s:%u", tls ? "https" : "http",
                  ipv6 ? "[" : "", host, ipv6 ? "]" : "", address->port);
}

static int listen_on(const struct addrinfo *place)
{
    const int on = 1, off = 0;
    int fd = socket(place->ai_family,
                    place->ai_socktype | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

    if (fd < 0)
        return -1;
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (place->ai_family == AF_INET6)
        setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
    if (bind(fd, place->ai_addr, place->ai_addrlen) == 0 &&
        listen(fd, SOMAXCONN) == 0)
        return fd;

    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}

/* Asks the socket, because a name can stand for anything. */
static void describe(struct listener *listener, unsigned *port)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } bound = { .v6 = { 0 } };
    socklen_t len = sizeof bound;

    getsockname(listener->socket, &bound.any, &len);
    if (bound.any.sa_family == AF_INET6) {
        *port = ntohs(bound.v6.sin6_port);
        listener->loopback = IN6_IS_ADDR_LOOPBACK(&bound.v6.sin6_addr);
    } else {
        *port = ntohs(bound.v4.sin_port);
        listener->loopback =
            ntohl(bound.v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT ==
            IN_LOOPBACKNET;
    }
}

bool listener_open(struct listener *listener, struct listen_address *address,
                   struct error *err)
{
    const struct addrinfo hints = { .ai_socktype = SOCK_STREAM,
                                    .ai_flags = AI_NUMERICSERV };
    struct addrinfo *places;
    char port[8];

    listener->socket = -1;
    snprintf(port, sizeof port, "%u", address->port);
    int failure = getaddrinfo(address->host, port, &hints, &places);
    if (failure != 0)
        return error_set(err, ERROR_UNREADABLE, "cannot listen on %s: %s",
                         address->host, gai_strerror(failure));

    for (const struct addrinfo *place = places;
         place != NULL && listener->socket < 0; place = place->ai_next)
        listener->socket = listen_on(place);
    if (listener->socket < 0)
        error_errno(err, "cannot listen on %s port %s", address->host, port);
    else
        describe(listener, &address->port);
    freeaddrinfo(places);
    return listener->socket >= 0;
}

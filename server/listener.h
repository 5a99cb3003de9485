/* The address to listen on, and its socket. */
#ifndef SERVER_LISTENER_H
#define SERVER_LISTENER_H

#include <stdbool.h>

#include "base/buffer.h"
#include "base/error.h"

#define LISTEN_DEFAULT "127.0.0.1:8443"

struct listen_address {
    char host[256]; /* Without the brackets of an IPv6 address. */
    unsigned port;
};

/* HOST:PORT, [IPV6]:PORT, or :PORT for every IPv4 address. */
MUST_USE bool listen_address_parse(const char *text,
                                   struct listen_address *address,
                                   struct error *err);

/* The URL at which this machine reaches the address, without a path. */
void listen_address_write_url(const struct listen_address *address, bool tls,
                              struct buffer *out);

struct listener {
    int socket;
    bool loopback; /* Only this machine can connect. */
};

/* A port of 0 is replaced by the one that the system chose. */
MUST_USE bool listener_open(struct listener *listener,
                            struct listen_address *address, struct error *err);

#endif

/*
 * What the calls to one outside system share: the authorities, and connections
 * that are kept open from one job to the next. Safe to use from any thread.
 */
#ifndef CLIENTS_CLIENT_H
#define CLIENTS_CLIENT_H

#include "clients/authorities.h"
#include "clients/http.h"

struct client_options {
    const char *ca_files[AUTHORITY_FILES]; /* As for authorities_new(). */
    bool allow_plain_http;
    size_t kept_lines;     /* How many lines stay open between jobs, */
    long kept_connections; /* each with so many connections. */
};

struct client;

/* Calls http_init(). Free it, or NULL, once every line has been returned. */
MUST_USE struct client *client_new(const struct client_options *options,
                                   struct error *err);
void client_free(struct client *client);

/* As http_handle_new(), and it trusts the client's authorities. */
CURL *client_handle_new(struct client *client, long timeout_ms);

/*
 * A line is a multi handle with its open connections. libcurl cannot share
 * those between threads, so each job borrows a line and returns it empty.
 */
CURLM *client_borrow_line(struct client *client);
void client_return_line(struct client *client, CURLM *line);

#endif

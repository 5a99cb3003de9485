/* What ties an answer to its lines in the log, and to a proxy's. */
#ifndef SERVER_REQUEST_ID_H
#define SERVER_REQUEST_ID_H

#define REQUEST_ID_HEADER "X-Request-Id"

struct request_id {
    char text[129];
};

/*
 * The client's, which may be NULL, if it is one plain word that fits. Otherwise
 * a new one: a bad id is no reason to refuse a plan.
 */
struct request_id request_id_choose(const char *offered);

#endif

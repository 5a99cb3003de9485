/*
 * Usage: discard PORT CERTIFICATE KEY
 * An HTTPS server on loopback that throws each body away: the floor for ours.
 */
#include <arpa/inet.h>
#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"

/* The buffer and the cipher that the real server ends up with. */
#define CONNECTION_MEMORY_BYTES (64 * KIB)
#define TLS_PRIORITIES "NORMAL:-CIPHER-ALL:+AES-128-GCM"

static enum MHD_Result answer(void *response, struct MHD_Connection *connection,
                              const char *url, const char *method,
                              const char *version, const char *bytes,
                              size_t *len, void **state)
{
    bool is_complete = *state != NULL && *len == 0;

    (void)url;
    (void)method;
    (void)version;
    (void)bytes;
    *state = response;
    *len = 0;
    return is_complete ? MHD_queue_response(connection, MHD_HTTP_OK, response)
                       : MHD_YES;
}

int main(int argc, char **argv)
{
    struct sockaddr_in address = { .sin_family = AF_INET };
    struct buffer certificate = { 0 };
    struct buffer key = { 0 };
    struct error err;

    if (argc != 4 || !file_read_text(argv[2], MIB, &certificate, &err) ||
        !file_read_text(argv[3], MIB, &key, &err)) {
        fputs("Usage: discard PORT CERTIFICATE KEY\n", stderr);
        return EXIT_FAILURE;
    }
    address.sin_port = htons((uint16_t)strtol(argv[1], NULL, 10));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (MHD_start_daemon(
            MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_TLS, 0, NULL, NULL, answer,
            MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT),
            MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_THREAD_POOL_SIZE,
            (unsigned)sysconf(_SC_NPROCESSORS_ONLN),
            MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_MEMORY_BYTES,
            MHD_OPTION_HTTPS_PRIORITIES, TLS_PRIORITIES,
            MHD_OPTION_HTTPS_MEM_CERT, certificate.bytes,
            MHD_OPTION_HTTPS_MEM_KEY, key.bytes, MHD_OPTION_END) == NULL)
        return EXIT_FAILURE;
    return pause();
}

#include "clients/client.h"

#include <pthread.h>

#include "base/list.h"

/* So that a new address, or an authority's removal, takes effect. */
#define CONNECTION_LIFETIME_SECONDS 300L

struct client {
    struct authorities *authorities;
    bool allow_plain_http;
    size_t kept_lines;
    long kept_connections;

    pthread_mutex_t lock;
    struct list idle_lines; /* The last has the freshest connections. */
};

struct client *client_new(const struct client_options *options,
                          struct error *err)
{
    if (!http_init(err))
        return NULL;

    struct client *client = xcalloc(1, sizeof *client);
    client->allow_plain_http = options->allow_plain_http;
    client->kept_lines = options->kept_lines;
    client->kept_connections = options->kept_connections;
    pthread_mutex_init(&client->lock, NULL);
    client->authorities = authorities_new(options->ca_files, err);
    if (client->authorities != NULL)
        return client;
    client_free(client);
    return NULL;
}

void client_free(struct client *client)
{
    if (client == NULL)
        return;
    for (size_t i = 0; i < client->idle_lines.count; i++)
        curl_multi_cleanup(client->idle_lines.items[i]);
    list_free(&client->idle_lines);
    authorities_free(client->authorities);
    pthread_mutex_destroy(&client->lock);
    free(client);
    http_cleanup();
}

CURL *client_handle_new(struct client *client, long timeout_ms)
{
    CURL *handle = http_handle_new(
        &(struct http_options){ client->allow_plain_http, timeout_ms });

    authorities_apply(client->authorities, handle);
    curl_easy_setopt(handle, CURLOPT_MAXLIFETIME_CONN,
                     CONNECTION_LIFETIME_SECONDS);
    return handle;
}

CURLM *client_borrow_line(struct client *client)
{
    struct list *idle = &client->idle_lines;

    pthread_mutex_lock(&client->lock);
    CURLM *line = idle->count > 0 ? idle->items[--idle->count] : NULL;
    pthread_mutex_unlock(&client->lock);
    if (line == NULL) {
        line = allocated(curl_multi_init());
        curl_multi_setopt(line, CURLMOPT_MAXCONNECTS, client->kept_connections);
    }
    return line;
}

void client_return_line(struct client *client, CURLM *line)
{
    pthread_mutex_lock(&client->lock);
    bool kept = client->idle_lines.count < client->kept_lines;
    if (kept)
        list_add(&client->idle_lines, line);
    pthread_mutex_unlock(&client->lock);
    if (!kept)
        curl_multi_cleanup(line);
}

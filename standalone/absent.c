/*
 * `make static` links this in place of all that needs TLS or HTTP, so that the
 * program says what it lacks.
 */
#include "cli/commands.h"
#include "gate/live.h"

static bool refuse(const char *what, struct error *err)
{
    return error_set(err, ERROR_BAD_REQUEST,
                     "%s needs the network, which this static binary leaves "
                     "out; use the image, the Debian package or `make`",
                     what);
}

static int refuse_command(int argc, char **argv)
{
    struct error err;

    (void)argc;
    refuse(argv[0], &err);
    return command_fail(&err);
}

int command_serve(int argc, char **argv)
{
    return refuse_command(argc, argv);
}

int command_health(int argc, char **argv)
{
    return refuse_command(argc, argv);
}

int command_prepare(int argc, char **argv)
{
    return refuse_command(argc, argv);
}

struct live *live_new(const char *role, const char *ca_file, struct error *err)
{
    (void)role, (void)ca_file;
    refuse("--live", err);
    return NULL;
}

/* Nothing ever holds a `struct live`, so these two have nothing to do. */

void live_free(struct live *live)
{
    (void)live;
}

void live_look_up(struct live *live, struct live_query *queries, size_t count,
                  const atomic_bool *cancelled)
{
    (void)live, (void)queries, (void)count, (void)cancelled;
}

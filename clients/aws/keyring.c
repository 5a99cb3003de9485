#include "clients/aws/keyring.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "base/alloc.h"
#include "clients/aws/source.h"
#include "clients/aws/sts.h"

#define RENEW_BEFORE_SECONDS 300

/* The cache's key for the process's own credentials. Others are role ARNs. */
#define OWN ""

/* Only what AWS issued is kept, so a plan cannot make the list long. */
struct entry {
    struct entry *next;
    char *key;
    struct aws_credentials credentials;
    int64_t renew_at;
};

/*
 * The lock is never held across a call. Two look-ups may then renew at once,
 * which is harmless, but neither waits on the other's deadline.
 */
struct aws_keyring {
    const struct aws_endpoints *endpoints;
    struct aws_source source;
    char *role;
    pthread_mutex_t lock;
    struct entry *entries;
};

struct aws_keyring *aws_keyring_new(const char *role,
                                    const struct aws_endpoints *endpoints,
                                    struct error *err)
{
    if (role != NULL && !aws_is_role_name(role)) {
        error_set(err, ERROR_BAD_REQUEST,
                  "--live-role takes a role's name, such as nodebounds or "
                  "platform/nodebounds, and not its ARN: the account is each "
                  "group's own");
        return NULL;
    }

    struct aws_keyring *keyring = xcalloc(1, sizeof *keyring);
    keyring->endpoints = endpoints;
    keyring->role = role != NULL ? xstrdup(role) : NULL;
    pthread_mutex_init(&keyring->lock, NULL);
    if (!aws_source_load(&keyring->source, endpoints, err)) {
        aws_keyring_free(keyring);
        return NULL;
    }
    return keyring;
}

void aws_keyring_free(struct aws_keyring *keyring)
{
    if (keyring == NULL)
        return;
    while (keyring->entries != NULL) {
        struct entry *entry = keyring->entries;

        keyring->entries = entry->next;
        aws_credentials_clear(&entry->credentials);
        free(entry->key);
        free(entry);
    }
    pthread_mutex_destroy(&keyring->lock);
    aws_source_free(&keyring->source);
    free(keyring->role);
    free(keyring);
}

static struct entry *find(const struct aws_keyring *keyring, const char *key)
{
    struct entry *entry = keyring->entries;

    while (entry != NULL && strcmp(entry->key, key) != 0)
        entry = entry->next;
    return entry;
}

/*
 * Copies out what is cached unless it has expired, and returns whether it needs
 * no renewal yet. If a renewal then fails, the copy still serves.
 */
static bool recall(struct aws_keyring *keyring, const char *key,
                   struct aws_credentials *credentials)
{
    int64_t now = time(NULL);
    bool fresh = false;

    pthread_mutex_lock(&keyring->lock);
    const struct entry *entry = find(keyring, key);
    if (entry != NULL && now < entry->credentials.expires) {
        aws_credentials_copy(credentials, &entry->credentials);
        fresh = now < entry->renew_at;
    }
    pthread_mutex_unlock(&keyring->lock);
    return fresh;
}

static void remember(struct aws_keyring *keyring, const char *key,
                     const struct aws_credentials *credentials)
{
    pthread_mutex_lock(&keyring->lock);
    struct entry *entry = find(keyring, key);
    if (entry == NULL) {
        entry = xcalloc(1, sizeof *entry);
        entry->key = xstrdup(key);
        entry->next = keyring->entries;
        keyring->entries = entry;
    }
    aws_credentials_copy(&entry->credentials, credentials);
    entry->renew_at = credentials->expires - RENEW_BEFORE_SECONDS;
    pthread_mutex_unlock(&keyring->lock);
}

void aws_keyring_observe(struct aws_keyring *keyring,
                         const struct aws_reply *reply)
{
    if (reply->outcome != AWS_BAD_CREDENTIALS)
        return;
    pthread_mutex_lock(&keyring->lock);
    for (struct entry *each = keyring->entries; each != NULL; each = each->next)
        each->renew_at = 0;
    pthread_mutex_unlock(&keyring->lock);
}

struct unlocking {
    struct aws_keyring *keyring;
    struct aws_account *accounts;
    char **due_roles; /* By account: the ARN to assume, or NULL. */
    struct aws_credentials own;
    struct error own_failure;
};

static bool obtain_own(struct unlocking *job, struct aws_session *session)
{
    if (!recall(job->keyring, OWN, &job->own) &&
        aws_source_fetch(&job->keyring->source, session, &job->own,
                         &job->own_failure))
        remember(job->keyring, OWN, &job->own);
    return aws_credentials_held(&job->own);
}

static bool write_assume_role(void *context, size_t index,
                              struct aws_request *request)
{
    const struct unlocking *job = context;
    const struct aws_account *account = &job->accounts[index];

    if (job->due_roles[index] == NULL)
        return false;
    aws_request_aim(request, job->keyring->endpoints, AWS_STS,
                    account->place.region);
    sts_write(request, STS_ASSUME_ROLE, job->due_roles[index],
              STS_SESSION_NAME);
    request->signer = &job->own;
    request->single_attempt = aws_credentials_held(&account->credentials);
    return true;
}

static void read_assume_role(void *context, size_t index,
                             const struct aws_reply *reply)
{
    const struct unlocking *job = context;
    struct aws_account *account = &job->accounts[index];

    aws_keyring_observe(job->keyring, reply);
    if (sts_read(reply, STS_ASSUME_ROLE, job->due_roles[index],
                 &account->credentials, &account->failure))
        remember(job->keyring, job->due_roles[index], &account->credentials);
}

static void assume_roles(struct unlocking *job, struct aws_session *session,
                         size_t count)
{
    const struct aws_batch batch = { count, job, write_assume_role,
                                     read_assume_role };
    bool any_due = false;

    job->due_roles = xcalloc(count, sizeof *job->due_roles);
    for (size_t i = 0; i < count; i++) {
        struct aws_account *account = &job->accounts[i];
        struct buffer arn = { 0 };

        buffer_printf(&arn, "arn:%s:iam::%s:role/%s",
                      account->place.partition->name, account->place.account,
                      job->keyring->role);
        if (!recall(job->keyring, arn.bytes, &account->credentials)) {
            job->due_roles[i] = buffer_release(&arn);
            any_due = true;
        }
        buffer_free(&arn);
    }
    if (any_due && obtain_own(job, session))
        aws_session_run(session, &batch);

    for (size_t i = 0; i < count; i++)
        free(job->due_roles[i]);
    free(job->due_roles);
}

void aws_keyring_unlock(struct aws_keyring *keyring,
                        struct aws_session *session,
                        struct aws_account *accounts, size_t count)
{
    struct unlocking job = { .keyring = keyring, .accounts = accounts };

    if (count == 0)
        return;
    if (keyring->role != NULL) {
        assume_roles(&job, session, count);
    } else if (obtain_own(&job, session)) {
        for (size_t i = 0; i < count; i++)
            aws_credentials_copy(&accounts[i].credentials, &job.own);
    }
    for (size_t i = 0; i < count && !aws_credentials_held(&job.own); i++)
        accounts[i].failure = job.own_failure;
    aws_credentials_clear(&job.own);
}

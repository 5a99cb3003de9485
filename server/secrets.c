#include "server/secrets.h"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

#define MAX_FILE_BYTES (64 * KIB)
#define BLANKS " \t"

struct secrets {
    const char *path;
    pthread_rwlock_t lock;
    char *text;
};

struct line {
    const char *bytes;
    size_t len;
};

/* Moves to the next line that is not blank. Start from `{ text }`. */
static bool next_line(struct line *line)
{
    const char *rest = line->bytes + line->len;

    for (;;) {
        rest += strspn(rest, "\r\n");
        if (*rest == '\0')
            return false;
        *line = (struct line){ rest, strcspn(rest, "\r\n") };
        if (strspn(rest, BLANKS) < line->len)
            return true;
        rest += line->len;
    }
}

static void forget(char *text)
{
    if (text != NULL)
        OPENSSL_cleanse(text, strlen(text));
    free(text);
}

static bool replace(struct secrets *secrets, const char *text,
                    const char *origin, struct error *err)
{
    if (!next_line(&(struct line){ text, 0 }))
        return error_set(err, ERROR_UNREADABLE, "%s holds no secret", origin);

    char *copy = xstrdup(text);
    pthread_rwlock_wrlock(&secrets->lock);
    char *old = secrets->text;
    secrets->text = copy;
    pthread_rwlock_unlock(&secrets->lock);
    forget(old);
    return true;
}

static bool check_file(const char *path, const struct buffer *file,
                       struct error *err)
{
    /* Taken as it stands, a comment would be a secret that is easy to guess. */
    for (struct line line = { buffer_text(file), 0 }; next_line(&line);) {
        if (line.bytes[strspn(line.bytes, BLANKS)] == '#')
            return error_set(err, ERROR_UNREADABLE,
                             "%s has a line that starts with #: it takes one "
                             "secret a line, and no comments",
                             path);
    }
    return true;
}

bool secrets_reload(struct secrets *secrets, struct error *err)
{
    struct buffer file = { 0 };
    bool ok = file_read_text(secrets->path, MAX_FILE_BYTES, &file, err) &&
              check_file(secrets->path, &file, err) &&
              replace(secrets, buffer_text(&file), secrets->path, err);

    forget(buffer_release(&file));
    return ok;
}

static struct secrets *secrets_new(const char *path)
{
    struct secrets *secrets = xcalloc(1, sizeof *secrets);

    secrets->path = path;
    pthread_rwlock_init(&secrets->lock, NULL);
    return secrets;
}

struct secrets *secrets_from_file(const char *path, struct error *err)
{
    struct secrets *secrets = secrets_new(path);

    if (secrets_reload(secrets, err))
        return secrets;
    secrets_free(secrets);
    return NULL;
}

struct secrets *secrets_from_text(const char *text, const char *origin,
                                  struct error *err)
{
    struct secrets *secrets = secrets_new(NULL);

    if (replace(secrets, text, origin, err))
        return secrets;
    secrets_free(secrets);
    return NULL;
}

void secrets_free(struct secrets *secrets)
{
    if (secrets == NULL)
        return;
    pthread_rwlock_destroy(&secrets->lock);
    forget(secrets->text);
    free(secrets);
}

/* Leaves out blanks at either end, which no HTTP header can carry. */
static bool digest_token(struct line token, unsigned char *digest)
{
    size_t start = strspn(token.bytes, BLANKS);

    while (token.len > start && strchr(BLANKS, token.bytes[token.len - 1]))
        token.len--;
    return SHA256((const unsigned char *)token.bytes + start, token.len - start,
                  digest) != NULL;
}

/* Digests are compared, since they are all of one length. */
bool secrets_match_token(struct secrets *secrets, const char *token)
{
    unsigned char offered[SHA256_DIGEST_LENGTH], known[SHA256_DIGEST_LENGTH];
    bool match = false;

    if (!digest_token((struct line){ token, strlen(token) }, offered))
        return false;

    pthread_rwlock_rdlock(&secrets->lock);
    for (struct line line = { secrets->text, 0 }; next_line(&line);)
        match |= digest_token(line, known) &&
                 CRYPTO_memcmp(offered, known, sizeof known) == 0;
    pthread_rwlock_unlock(&secrets->lock);
    return match;
}

bool secrets_match_signature(struct secrets *secrets, const char *body,
                             size_t len, const char *hmac_sha512_hex)
{
    unsigned char offered[SHA512_DIGEST_LENGTH], right[SHA512_DIGEST_LENGTH];
    bool match = false;

    if (strlen(hmac_sha512_hex) != 2 * sizeof offered ||
        strspn(hmac_sha512_hex, "0123456789abcdefABCDEF") !=
            2 * sizeof offered ||
        !OPENSSL_hexstr2buf_ex(offered, sizeof offered, NULL, hmac_sha512_hex,
                               '\0'))
        return false;

    pthread_rwlock_rdlock(&secrets->lock);
    for (struct line key = { secrets->text, 0 }; next_line(&key);)
        match |= HMAC(EVP_sha512(), key.bytes, (int)key.len,
                      (const unsigned char *)body, len, right, NULL) != NULL &&
                 CRYPTO_memcmp(offered, right, sizeof right) == 0;
    pthread_rwlock_unlock(&secrets->lock);
    return match;
}

#include "certs/store.h"

#include <gnutls/x509.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "base/alloc.h"
#include "base/file.h"

#define MAX_PEM_BYTES (1 * MIB)

struct certificate {
    atomic_size_t users;
    gnutls_certificate_credentials_t credentials;
    int64_t expiry;
};

struct cert_store {
    const char *cert_path, *key_path;
    pthread_mutex_t lock;
    struct certificate *current;
};

void certificate_release(struct certificate *certificate)
{
    if (certificate == NULL || atomic_fetch_sub(&certificate->users, 1) > 1)
        return;
    if (certificate->credentials != NULL)
        gnutls_certificate_free_credentials(certificate->credentials);
    free(certificate);
}

static gnutls_datum_t as_datum(const struct buffer *pem)
{
    return (gnutls_datum_t){ (unsigned char *)pem->bytes, (unsigned)pem->len };
}

/* Reads the whole chain, so that a fault in it is not blamed on the key. */
static bool read_expiry(const char *path, const struct buffer *pem,
                        int64_t *expiry, struct error *err)
{
    const gnutls_datum_t text = as_datum(pem);
    gnutls_x509_crt_t *chain;
    unsigned count;

    if (strstr(buffer_text(pem), "CERTIFICATE-----") == NULL)
        return error_set(err, ERROR_UNREADABLE, "%s holds no PEM certificate",
                         path);
    int code = gnutls_x509_crt_list_import2(&chain, &count, &text,
                                            GNUTLS_X509_FMT_PEM, 0);
    if (code < 0)
        return error_set(err, ERROR_UNREADABLE,
                         "a certificate in %s is cut off or damaged: %s", path,
                         gnutls_strerror(code));
    *expiry = gnutls_x509_crt_get_expiration_time(chain[0]);
    for (unsigned i = 0; i < count; i++)
        gnutls_x509_crt_deinit(chain[i]);
    gnutls_free(chain);
    return true;
}

/* Returns GnuTLS's code, which is negative for a failure. */
static int pair_up(struct certificate *certificate, const gnutls_datum_t *chain,
                   const gnutls_datum_t *key)
{
    int code =
        gnutls_certificate_allocate_credentials(&certificate->credentials);

    if (code < 0)
        return code;
    /* This also checks that the key is the certificate's. */
    return gnutls_certificate_set_x509_key_mem(certificate->credentials, chain,
                                               key, GNUTLS_X509_FMT_PEM);
}

static struct certificate *parse(const struct cert_store *store,
                                 const struct buffer *chain, gnutls_datum_t key,
                                 struct error *err)
{
    const gnutls_datum_t chain_text = as_datum(chain);
    int64_t expiry = 0;

    if (!read_expiry(store->cert_path, chain, &expiry, err))
        return NULL;

    struct certificate *certificate = xcalloc(1, sizeof *certificate);
    atomic_init(&certificate->users, 1);
    certificate->expiry = expiry;
    int code = pair_up(certificate, &chain_text, &key);
    if (code >= 0)
        return certificate;
    error_set(err, ERROR_UNREADABLE,
              "%s is not the unencrypted PEM key of %s%s: %s", store->key_path,
              store->cert_path,
              code == GNUTLS_E_CERTIFICATE_KEY_MISMATCH
                  ? ", whose first certificate must be the server's"
                  : "",
              gnutls_strerror(code));
    certificate_release(certificate);
    return NULL;
}

static struct certificate *load(const struct cert_store *store,
                                struct error *err)
{
    struct buffer chain = { 0 }, key = { 0 };
    struct certificate *certificate = NULL;

    if (file_read_text(store->cert_path, MAX_PEM_BYTES, &chain, err) &&
        file_read_text(store->key_path, MAX_PEM_BYTES, &key, err))
        certificate = parse(store, &chain, as_datum(&key), err);
    if (key.bytes != NULL)
        gnutls_memset(key.bytes, 0, key.len);
    buffer_free(&key);
    buffer_free(&chain);
    return certificate;
}

bool cert_store_reload(struct cert_store *store, struct error *err)
{
    struct certificate *loaded = load(store, err);
    int64_t now = time(NULL);

    if (loaded == NULL)
        return false;

    pthread_mutex_lock(&store->lock);
    struct certificate *old = store->current;
    bool worse = old != NULL && old->expiry > now && loaded->expiry <= now;
    if (!worse)
        store->current = loaded;
    pthread_mutex_unlock(&store->lock);

    certificate_release(worse ? loaded : old);
    if (worse)
        return error_set(err, ERROR_UNREADABLE, "%s has expired",
                         store->cert_path);
    return true;
}

struct cert_store *cert_store_new(const char *cert_path, const char *key_path,
                                  struct error *err)
{
    struct cert_store *store = xcalloc(1, sizeof *store);

    store->cert_path = cert_path;
    store->key_path = key_path;
    pthread_mutex_init(&store->lock, NULL);
    if (cert_store_reload(store, err))
        return store;
    cert_store_free(store);
    return NULL;
}

void cert_store_free(struct cert_store *store)
{
    if (store == NULL)
        return;
    certificate_release(store->current);
    pthread_mutex_destroy(&store->lock);
    free(store);
}

int64_t cert_store_expiry(struct cert_store *store)
{
    pthread_mutex_lock(&store->lock);
    int64_t expiry = store->current->expiry;
    pthread_mutex_unlock(&store->lock);
    return expiry;
}

struct certificate *cert_store_attach(struct cert_store *store,
                                      gnutls_session_t session)
{
    pthread_mutex_lock(&store->lock);
    struct certificate *certificate = store->current;
    atomic_fetch_add(&certificate->users, 1);
    pthread_mutex_unlock(&store->lock);

    /* Should this fail, so does the handshake, for want of a certificate. */
    gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE,
                           certificate->credentials);
    return certificate;
}

#include "certs/self_signed.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/buffer.h"
#include "base/text.h"
#include "base/timestamp.h"

#define VALID_DAYS 825L /* The most that macOS accepts. */
#define RENEW_DAYS 90L
#define CLOCK_SKEW_SECONDS 3600L

static bool is_ip_address(const char *host)
{
    struct in6_addr parsed;

    return inet_pton(AF_INET, host, &parsed) == 1 ||
           inet_pton(AF_INET6, host, &parsed) == 1;
}

static bool needs_own_name(const char *host)
{
    static const char *const covered[] = { "localhost", "127.0.0.1", "::1",
                                           "0.0.0.0", "::" };

    for (size_t i = 0; i < ARRAY_LEN(covered); i++) {
        if (text_equal(host, covered[i]))
            return false;
    }
    return true;
}

static bool covers(X509 *cert, const char *host)
{
    if (!needs_own_name(host))
        return true;
    return is_ip_address(host) ? X509_check_ip_asc(cert, host, 0) == 1
                               : X509_check_host(cert, host, 0, 0, NULL) == 1;
}

static bool can_reuse(const struct self_signed *files, const char *host)
{
    char no_passphrase[] = "";
    BIO *cert_file = BIO_new_file(files->cert_path, "re");
    BIO *key_file = BIO_new_file(files->key_path, "re");
    X509 *cert = NULL;
    EVP_PKEY *key = NULL;
    time_t soon = time(NULL) + RENEW_DAYS * SECONDS_PER_DAY;

    if (cert_file != NULL && key_file != NULL) {
        cert = PEM_read_bio_X509(cert_file, NULL, NULL, no_passphrase);
        key = PEM_read_bio_PrivateKey(key_file, NULL, NULL, no_passphrase);
    }
    bool good = cert != NULL && key != NULL &&
                X509_check_private_key(cert, key) == 1 &&
                X509_cmp_time(X509_get0_notAfter(cert), &soon) > 0 &&
                covers(cert, host);

    EVP_PKEY_free(key);
    X509_free(cert);
    BIO_free(key_file);
    BIO_free(cert_file);
    return good;
}

static bool add_extension(X509 *cert, int id, const char *value)
{
    X509V3_CTX context = { 0 };

    X509V3_set_ctx(&context, cert, cert, NULL, NULL, 0);
    X509_EXTENSION *extension = X509V3_EXT_conf_nid(NULL, &context, id, value);
    bool ok = extension != NULL && X509_add_ext(cert, extension, -1);

    X509_EXTENSION_free(extension);
    return ok;
}

/* Not a CA: trusting it lets it vouch for no other name. */
static bool add_extensions(X509 *cert, const char *host)
{
    struct buffer names = { 0 };

    buffer_add(&names, "DNS:localhost,IP:127.0.0.1,IP:::1");
    if (needs_own_name(host))
        buffer_printf(&names, ",%s:%s", is_ip_address(host) ? "IP" : "DNS",
                      host);
    bool ok = add_extension(cert, NID_subject_alt_name, names.bytes) &&
              add_extension(cert, NID_basic_constraints, "critical,CA:FALSE") &&
              add_extension(cert, NID_ext_key_usage, "serverAuth") &&
              add_extension(cert, NID_subject_key_identifier, "hash");

    buffer_free(&names);
    return ok;
}

static bool fill_and_sign(X509 *cert, EVP_PKEY *key, const char *host)
{
    X509_NAME *name = X509_get_subject_name(cert);
    BIGNUM *serial = allocated(BN_new());
    bool ok = BN_rand(serial, 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) &&
              BN_to_ASN1_INTEGER(serial, X509_get_serialNumber(cert)) &&
              X509_set_version(cert, X509_VERSION_3) &&
              X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC,
                                         (const unsigned char *)"nodebounds",
                                         -1, -1, 0) &&
              X509_set_issuer_name(cert, name) &&
              X509_gmtime_adj(X509_getm_notBefore(cert), -CLOCK_SKEW_SECONDS) &&
              X509_gmtime_adj(X509_getm_notAfter(cert),
                              (VALID_DAYS - 1) * SECONDS_PER_DAY) &&
              X509_set_pubkey(cert, key) && add_extensions(cert, host) &&
              X509_sign(cert, key, EVP_sha256()) > 0;

    BN_free(serial);
    return ok;
}

/* Writes `cert`, or else `key`, so that no reader ever sees half of it. */
static bool save(const char *path, X509 *cert, EVP_PKEY *key, struct error *err)
{
    struct buffer draft = { 0 };

    buffer_printf(&draft, "%s.XXXXXX", path);
    int fd = mkostemp(draft.bytes, O_CLOEXEC); /* Private to its owner. */
    /* stdio carries on after a short write, and so learns its cause. */
    FILE *file = fd >= 0 ? allocated(fdopen(fd, "w")) : NULL;
    bool ok =
        file != NULL &&
        (cert != NULL
             ? fchmod(fd, 0644) == 0 && PEM_write_X509(file, cert)
             : PEM_write_PrivateKey(file, key, NULL, NULL, 0, NULL, NULL)) &&
        fflush(file) == 0 && rename(draft.bytes, path) == 0;

    if (!ok) {
        error_errno(err, "cannot write %s", path);
        if (fd >= 0)
            unlink(draft.bytes);
    }
    if (file != NULL)
        fclose(file);
    buffer_free(&draft);
    return ok;
}

static bool create(const struct self_signed *files, const char *host,
                   struct error *err)
{
    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, "EC", "P-256");
    X509 *cert = allocated(X509_new());
    bool ok = key != NULL && fill_and_sign(cert, key, host);

    if (!ok)
        error_set(err, ERROR_UNREADABLE, "cannot make a certificate for %s",
                  host);
    ok = ok && save(files->key_path, NULL, key, err) &&
         save(files->cert_path, cert, NULL, err);
    X509_free(cert);
    EVP_PKEY_free(key);
    return ok;
}

/* Makes it, and its parents, if need be. Returns its descriptor, or -1. */
static int open_directory(const char *directory)
{
    char *path = xstrdup(directory);

    for (char *slash = strchr(path, '/'); slash != NULL;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    free(path);
    if (mkdir(directory, 0700) != 0 && errno != EEXIST)
        return -1;
    return open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static char *path_in(const char *directory, const char *name)
{
    struct buffer path = { 0 };

    buffer_printf(&path, "%s/%s", directory, name);
    return buffer_release(&path);
}

bool self_signed_ensure(struct self_signed *files, const char *directory,
                        const char *host, struct error *err)
{
    files->cert_path = path_in(directory, "cert.pem");
    files->key_path = path_in(directory, "key.pem");

    int fd = open_directory(directory);
    if (fd < 0)
        return error_errno(err, "cannot make %s", directory);
    /* Servers that start together must not each write half of the pair. */
    flock(fd, LOCK_EX);
    bool ok = can_reuse(files, host) || create(files, host, err);
    close(fd);
    return ok;
}

void self_signed_free(struct self_signed *files)
{
    free(files->cert_path);
    free(files->key_path);
    *files = (struct self_signed){ 0 };
}

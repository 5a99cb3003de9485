/* What `serve` tells a person, on standard output, once it is listening. */
#ifndef CLI_SERVE_BANNER_H
#define CLI_SERVE_BANNER_H

#include "cli/serve_settings.h"

void serve_banner_print(const char *url, const struct serve_flags *flags,
                        const struct serve_settings *settings,
                        bool takes_checks);

#endif

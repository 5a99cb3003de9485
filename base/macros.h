#ifndef BASE_MACROS_H
#define BASE_MACROS_H

#define MUST_USE __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_index, first_argument)                              \
    __attribute__((format(printf, format_index, first_argument)))

#define ARRAY_LEN(array) (sizeof(array) / sizeof((array)[0]))

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

#endif

/* Tells that a file has changed. Not for core/. */
#ifndef BASE_FILE_STAMP_H
#define BASE_FILE_STAMP_H

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

/*
 * Differs whenever a file is rewritten or replaced, or a link to it moves.
 * Compare two with memcmp().
 */
struct file_stamp {
    uint64_t device, inode, size, changed_seconds, changed_nanoseconds;
};

/* Zeroes for a missing file, or a NULL path. */
static inline struct file_stamp file_stamp_of(const char *path)
{
    struct stat file;

    if (path == NULL || stat(path, &file) != 0)
        return (struct file_stamp){ 0 };
    return (struct file_stamp){
        .device = file.st_dev,
        .inode = file.st_ino,
        .size = (uint64_t)file.st_size,
        .changed_seconds = (uint64_t)file.st_ctim.tv_sec,
        .changed_nanoseconds = (uint64_t)file.st_ctim.tv_nsec,
    };
}

#endif

/*
 * libarchive asks which character set to give names in. A static binary cannot
 * count on a UTF-8 locale being installed, so the linker sends the question
 * here.
 */
#include <langinfo.h>

char *standalone_langinfo(nl_item item) __asm__("__wrap_nl_langinfo");
char *system_langinfo(nl_item item) __asm__("__real_nl_langinfo");

__attribute__((used)) char *standalone_langinfo(nl_item item)
{
    static char utf8[] = "UTF-8";

    return item == CODESET ? utf8 : system_langinfo(item);
}

#include "clients/aws/partition.h"

#include <string.h>

#include "base/macros.h"
#include "base/text.h"

enum {
    COMMERCIAL,
    CHINA,
    GOVERNMENT,
    SOVEREIGN
};

static const struct aws_partition partitions[] = {
    [COMMERCIAL] = { "aws", "amazonaws.com", "us-east-1" },
    [CHINA] = { "aws-cn", "amazonaws.com.cn", "cn-north-1" },
    [GOVERNMENT] = { "aws-us-gov", "amazonaws.com", "us-gov-west-1" },
    [SOVEREIGN] = { "aws-eusc", "amazonaws.eu", "eusc-de-east-1" },
};

const struct aws_partition *aws_partition_named(const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(partitions); i++) {
        if (text_equal(name, partitions[i].name))
            return &partitions[i];
    }
    return NULL;
}

static size_t count_letters(const char *text)
{
    return strspn(text, "abcdefghijklmnopqrstuvwxyz");
}

/* Such as "southeast-2". */
static bool is_area_and_number(const char *text)
{
    size_t letters = count_letters(text);

    if (letters == 0 || letters > 16 || text[letters] != '-')
        return false;

    const char *number = text + letters + 1;
    size_t digits = strspn(number, "0123456789");
    return digits >= 1 && digits <= 2 && number[digits] == '\0';
}

/* Such as "ap-southeast-2". */
static bool is_country_and_area(const char *text)
{
    return count_letters(text) == 2 && text[2] == '-' &&
           is_area_and_number(text + 3);
}

/*
 * Letters, digits and dashes alone would not do: customers own names under
 * amazonaws.com, and eks.s3-us-west-2.amazonaws.com is a bucket called eks.
 */
const struct aws_partition *aws_partition_of_region(const char *region)
{
    static const char government[] = "us-gov-", sovereign[] = "eusc-";

    if (text_starts_with(region, government))
        return is_area_and_number(region + strlen(government))
                   ? &partitions[GOVERNMENT]
                   : NULL;
    if (text_starts_with(region, sovereign))
        return is_country_and_area(region + strlen(sovereign))
                   ? &partitions[SOVEREIGN]
                   : NULL;
    if (!is_country_and_area(region))
        return NULL;
    return &partitions[text_starts_with(region, "cn-") ? CHINA : COMMERCIAL];
}

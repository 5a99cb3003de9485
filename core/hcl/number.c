#include "core/hcl/number.h"

#include <math.h>
#include <stdlib.h>

#include "core/hcl/parser.h"

/* Multiples of 1/GRID below LARGEST add and multiply exactly as doubles. */
#define GRID 1024.0
#define LARGEST 0x1p32
/* With more characters, a literal may only round to such a multiple. */
#define MAX_EXACT_LENGTH 12
#define ROUNDING 0x1p-50

static bool is_integer(double value)
{
    return value == floor(value);
}

static struct hcl_value make(double value, double slack, bool may_be_exact)
{
    if (!(fabs(value) < LARGEST && slack < 1))
        return hcl_not_understood();
    if (!may_be_exact || slack > 0 || !is_integer(value * GRID))
        slack += (fabs(value) + 1) * ROUNDING;
    return HCL_VALUE(HCL_NUMBER, .number = { value, slack });
}

struct hcl_value hcl_whole(int64_t whole)
{
    return make((double)whole, 0, true);
}

struct hcl_value hcl_parse_number(const char *text)
{
    const char *digits = text + (*text == '-' || *text == '+');
    size_t len = number_length(digits);

    if (len == 0 || digits[len] != '\0') {
        /* Go reads more than HCL's literals: .5, 5., 1p3, Inf. */
        bool may_be_number =
            strcmp(digits, "Inf") == 0 || strcmp(digits, "inf") == 0 ||
            (*digits != '\0' &&
             digits[strspn(digits, "0123456789.eEpP+-")] == '\0');

        return may_be_number ? hcl_not_understood() : hcl_error();
    }

    double value = strtod(text, NULL);
    bool underflows = value == 0 && strpbrk(digits, "123456789") != NULL;
    return make(value, 0, len <= MAX_EXACT_LENGTH && !underflows);
}

static struct hcl_value divide(struct hcl_number a, struct hcl_number b)
{
    double least_divisor = fabs(b.value) - b.slack;

    /* Terraform has infinities. */
    if (least_divisor <= 0)
        return hcl_not_understood();

    double quotient = a.value / b.value;
    return make(quotient, (a.slack + fabs(quotient) * b.slack) / least_divisor,
                quotient * b.value == a.value);
}

static struct hcl_value remainder_of(struct hcl_number a, struct hcl_number b)
{
    if (a.slack > 0 || b.slack > 0 || !is_integer(a.value) ||
        !is_integer(b.value) || b.value == 0)
        return hcl_not_understood();
    return hcl_whole((int64_t)a.value % (int64_t)b.value);
}

struct hcl_value hcl_calculate(char symbol, struct hcl_number a,
                               struct hcl_number b)
{
    switch (symbol) {
    case '+':
        return make(a.value + b.value, a.slack + b.slack, true);
    case '-':
        return make(a.value - b.value, a.slack + b.slack, true);
    case '*':
        return make(a.value * b.value,
                    fabs(a.value) * b.slack +
                        (fabs(b.value) + b.slack) * a.slack,
                    true);
    case '/':
        return divide(a, b);
    default:
        return remainder_of(a, b);
    }
}

bool hcl_compare(struct hcl_number a, struct hcl_number b, int *order)
{
    double slack = a.slack + b.slack;

    *order = (a.value > b.value) - (a.value < b.value);
    return slack == 0 || fabs(a.value - b.value) > slack;
}

struct hcl_value hcl_round(struct hcl_number number, bool upwards)
{
    double value = upwards ? -number.value : number.value;
    int64_t below = (int64_t)floor(value - number.slack);

    if (below != (int64_t)floor(value + number.slack))
        return hcl_not_understood();
    return hcl_whole(upwards ? -below : below);
}

bool hcl_is_whole(struct hcl_value value, int64_t *whole)
{
    bool is_whole = value.type == HCL_NUMBER && value.number.slack == 0 &&
                    is_integer(value.number.value);

    *whole = is_whole ? (int64_t)value.number.value : 0;
    return is_whole;
}

struct hcl_value hcl_number_to_string(struct hcl_run *run,
                                      struct hcl_number number)
{
    struct buffer text = { 0 };

    if (number.slack > 0)
        return hcl_not_understood();
    /* Ten places hold any multiple of 1/GRID. Terraform, too, prints "-0". */
    buffer_printf(&text, "%.10f", number.value);
    while (text.bytes[text.len - 1] == '0')
        text.len--;
    text.len -= text.bytes[text.len - 1] == '.';
    return hcl_finish_string(run, &text);
}

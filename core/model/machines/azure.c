/*
 * Azure's Standard_ SERIES VCPUS [-USABLE] FEATURES [_ACCELERATOR] [_VERSION],
 * in any case. The figures are those of the Resource SKUs API in August 2026,
 * as DarrenJohns/djtools-azure-vm-sku-locator records it. Those of the first N
 * and H series are from azure_instance_types.go in kubernetes/autoscaler.
 */
#include <ctype.h>
#include <string.h>

#include "core/model/machines/table.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyz"

/* Tiny, low and more memory. No other feature decides a family's ratio. */
#define MEMORY_FEATURES "tlm"

/* Named without numbers and other features: Standard_D8plds_v6 is dl_v6. */
static const struct family {
    const char *names;
    double gib_per_vcpu;
    double most_gib; /* Where the largest sizes fall short. */
} families[] = {
    { "bl bt_v2", 0.5, 0 },
    { "hb_v5", 1.17, 0 },
    { "ncl_xl_rtxpro6000bse_v6", 1.85, 0 },
    { "a_v2 bl_v2 dl_v5 dl_v6 dl_v7 f f_v2 fl_v6 fl_v7 ng_v620_v1", 2, 0 },
    { "nc_xl_rtxpro6000bse_v6 nv_v4", 3.5, 0 },
    { "hb_v2 hb_v3", 3.8, 0 },
    { "b_v2 bm d_v3 d_v4 d_v5 d_v6 d_v7 dc_v2 dc_v5 dc_cc_v5 dc_v6 "
      "f_v6 f_v7",
      4, 0 },
    { "hb_v4", 4.36, 0 },
    { "nv_v710_v5", 5.33, 0 },
    { "ngm_v620_v1", 5.5, 0 },
    { "mt", 6, 0 },
    { "nd_gb300_v6 nd_ndr_gb200_v6", 6.75, 0 },
    { "h nc_t4_v3", 7, 0 },
    { "am_v2 dc_v3 e_v6 e_v7 ec_v6 fm_v6 fm_v7 hc hx l l_v2 l_v3 l_v4 m_v3 ml "
      "nc_h100_v5 ncc_h100_v5",
      8, 0 },
    { "e_v3", 8, 432 },
    { "e_v4 e_v5 ec_v5 ec_cc_v5", 8, 672 },
    { "nc nc_a100_v4 nd_v4 nv nv_v3", 9.3, 0 },
    { "nc_a10_v4 nv_a10_v5", 12.3, 0 },
    { "hm m_6_v3", 13.7, 0 },
    { "m m_v2 m_3_v3", 16, 0 },
    { "nd_v2 np", 16.8, 0 },
    { "m_8_v2 m_8_v3 m_16_v3 nc_v2 nc_v3 nd ndm_a100_v4 nv_v2 pb", 18.6, 0 },
    { "nd_h100_v5 nd_h200_v5 nd_mi300x_v5", 19.5, 0 },
    { "m_2_v3 m_9_v2 m_9_v3", 20.4, 0 },
    { "fxm fxm_v2", 21, 1832 },
    { "m_4_v3 m_10_v2 m_10_v3", 22.4, 0 },
    { "nvm_a10_v5", 24.4, 0 },
    { "m_12_v3", 27.4, 11400 },
    { "mm mm_v2", 28, 0 },
};

/* In the first generations of D, and in G, the number is only an index. */
static const struct odd_type odd_types[] = {
    { "b1s", { 1, 1 } },
    { "b1ms", { 1, 2 } },
    { "b2s", { 2, 4 } },
    { "d1 d1_v2 ds1 ds1_v2", { 1, 3.5 } },
    { "d2 d2_v2 ds2 ds2_v2", { 2, 7 } },
    { "d11 d11_v2 ds11 ds11_v2", { 2, 14 } },
    { "g1 gs1", { 2, 28 } },
    { "d3 d3_v2 ds3 ds3_v2", { 4, 14 } },
    { "d12 d12_v2 ds12 ds12_v2", { 4, 28 } },
    { "g2 gs2", { 4, 56 } },
    { "d4 d4_v2 ds4 ds4_v2", { 8, 28 } },
    { "d13 d13_v2 ds13 ds13_v2", { 8, 56 } },
    { "g3 gs3", { 8, 112 } },
    { "d5_v2 ds5_v2", { 16, 56 } },
    { "d14 d14_v2 ds14 ds14_v2", { 16, 112 } },
    { "g4 gs4", { 16, 224 } },
    { "d15_v2 ds15_v2", { 20, 140 } },
    { "g5 gs5", { 32, 448 } },
    { "d64ps_v5 d64pds_v5", { 64, 208 } },
    { "e32ps_v5 e32pds_v5", { 32, 208 } },
    { "e80is_v4 e80ids_v4", { 80, 504 } },
    { "e96as_v6 e96ads_v6 e96ps_v6 e96pds_v6 ec96as_v6 ec96ads_v6",
      { 96, 672 } },
    { "e192is_v6 e192ids_v6", { 192, 1832 } },
    { "ec32as_v5 ec32ads_v5 ec32as_cc_v5 ec32ads_cc_v5", { 32, 192 } },
    { "nv4ads_v710_v5", { 4, 16 } },
    { "nv8ads_v710_v5", { 8, 32 } },
    { "nv6ads_a10_v5", { 6, 55 } },
    { "nv12ads_a10_v5", { 12, 110 } },
    { "nc24lds_xl_rtxpro6000bse_v6", { 24, 72 } },
    { "m12ds_v3 m12s_v3", { 12, 240 } },
    { "m24ds_v3 m24s_v3", { 24, 480 } },
    { "m48ds_1_v3 m48s_1_v3", { 48, 974 } },
    { "m64bds_1_v3", { 64, 1397 } },
    { "m96ds_1_v3 m96s_1_v3", { 96, 974 } },
    { "m128bds_3_v3", { 128, 2794 } },
    { "m176bds_v3 m176bs_v3", { 176, 1536 } },
    { "m192ids_v2 m192is_v2", { 192, 2048 } },
    { "m192idms_v2 m192ims_v2", { 192, 4096 } },
    { "m208s_v2", { 208, 2850 } },
    { "m416bs_v3", { 416, 3800 } },
    { "m416s_v2", { 416, 5700 } },
};

struct name {
    char type[MAX_TYPE_BYTES + 1]; /* Without -USABLE. */
    char family[MAX_TYPE_BYTES + 1];
    double vcpus, usable;
};

/* `text` is in lower case, and starts at the series. */
static struct name read_name(const char *text)
{
    struct name name = { 0 };
    size_t series = strspn(text, LETTERS);
    const char *rest = text + series;

    name.vcpus = machine_number(&rest);
    char *type = mempcpy(name.type, text, (size_t)(rest - text));
    char *family = mempcpy(name.family, text, series);
    if (*rest == '-') {
        rest++;
        name.usable = machine_number(&rest);
    }
    memcpy(type, rest, strlen(rest) + 1);
    for (; *rest >= 'a' && *rest <= 'z'; rest++) {
        if (strchr(MEMORY_FEATURES, *rest) != NULL)
            *family++ = *rest;
    }
    memcpy(family, rest, strlen(rest) + 1);
    return name;
}

static struct machine whole_machine(const struct name *name)
{
    const struct odd_type *odd =
        FIND_ROW(odd_types, name->type, strlen(name->type));
    if (odd != NULL)
        return odd->machine;

    const struct family *family =
        FIND_ROW(families, name->family, strlen(name->family));
    if (family == NULL)
        return UNKNOWN_MACHINE;

    double gib = name->vcpus * family->gib_per_vcpu;
    if (family->most_gib > 0 && gib > family->most_gib)
        gib = family->most_gib;
    return (struct machine){ name->vcpus, gib };
}

struct machine azure_machine(const char *type)
{
    static const char tier[] = "standard_";
    char lower[MAX_TYPE_BYTES + 1] = "";

    for (size_t i = 0; type[i] != '\0'; i++)
        lower[i] = (char)tolower((unsigned char)type[i]);
    if (strncmp(lower, tier, strlen(tier)) != 0)
        return UNKNOWN_MACHINE;

    char *promotion = strstr(lower, "_promo");
    if (promotion != NULL)
        *promotion = '\0';

    struct name name = read_name(lower + strlen(tier));
    struct machine machine = whole_machine(&name);
    if (name.usable > 0 && name.usable < machine.vcpus)
        machine.vcpus = name.usable;
    return machine;
}

#include "base/unicode.h"

#include "base/xid_table.h"

CodePoint utf8_decode(const char *at, const char *end)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const CodePoint invalid = {INVALID_CODE_POINT, 1};
    uint32_t value = (uint8_t)*at;
    if (value < 0x80)
        return (CodePoint){value, 1};
    uint32_t length = value >= 0xf0 ? 4 : value >= 0xe0 ? 3 : 2;
    if (value < 0xc0 || value >= 0xf8 || (size_t)(end - at) < length)
        return invalid;
    value &= 0x7fu >> length;
    for (uint32_t i = 1; i < length; i++) {
        if (((uint8_t)at[i] & 0xc0) != 0x80)
            return invalid;
        value = value << 6 | ((uint8_t)at[i] & 0x3f);
    }
    if (value < smallest[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return invalid;
    return (CodePoint){value, length};
}

static uint32_t xid_class(uint32_t code_point)
{
    uint32_t block = code_point / XID_BLOCK_SIZE;
    if (block >= COUNT_OF(xid_blocks) - 1)
        return 0;
    uint32_t low = xid_blocks[block], high = xid_blocks[block + 1];
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if ((uint32_t)xid_runs[middle] >> 2 <= code_point % XID_BLOCK_SIZE)
            low = middle;
        else
            high = middle;
    }
    return xid_runs[low] & 3;
}

bool is_xid_start(uint32_t code_point)
{
    return xid_class(code_point) == 2;
}

bool is_xid_continue(uint32_t code_point)
{
    return xid_class(code_point) != 0;
}

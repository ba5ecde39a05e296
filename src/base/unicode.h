/* UTF-8, and the character properties that identifiers and line numbers need. */
#ifndef WEFT_BASE_UNICODE_H
#define WEFT_BASE_UNICODE_H

#include "base/base.h"

#define INVALID_CODE_POINT UINT32_MAX

typedef struct CodePoint {
    uint32_t value, length;
} CodePoint;

/* Decodes the code point at `at`, which is before `end`. A malformed one is INVALID_CODE_POINT, one byte long. */
CodePoint utf8_decode(const char *at, const char *end);

bool is_xid_start(uint32_t code_point);
bool is_xid_continue(uint32_t code_point);

static inline bool is_line_break(uint32_t code_point)
{
    return (code_point >= '\n' && code_point <= '\r') || code_point == 0x85 || code_point == 0x2028 ||
           code_point == 0x2029;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

/* 0 to 15, or 16 for what is not a hexadecimal digit. */
static inline uint32_t hex_digit(char c)
{
    char lower = to_lower(c);
    return is_digit(c) ? (uint32_t)(c - '0') : lower >= 'a' && lower <= 'f' ? (uint32_t)(lower - 'a' + 10) : 16;
}

#endif

/* Floating-point numbers of 16, 32 and 64 bits: their encodings, and reading and printing them whatever the locale. */
#ifndef WEFT_BASE_NUMBER_H
#define WEFT_BASE_NUMBER_H

#include "base/text.h"

double float_from_bits(uint64_t bits, uint32_t width);
/* Rounds to nearest, ties to even. */
uint64_t float_to_bits(double value, uint32_t width);
/* The largest finite value. */
double float_max(uint32_t width);

static inline double float_round(double value, uint32_t width)
{
    return width == 64 ? value : float_from_bits(float_to_bits(value, width), width);
}

static inline int64_t sign_extend(uint64_t bits, uint32_t width)
{
    uint64_t sign = (uint64_t)1 << (width - 1);
    return (int64_t)(((bits & low_bits(width)) ^ sign) - sign);
}

/* An unsigned number as C and WGSL spell it, without a suffix: 12, 0x1f, 1.5e-3, .5, 0x1.8p3. */
typedef struct Numeral {
    const char *end;
    bool is_hex, has_point, has_exponent;
    bool overflows; /* An integer past 64 bits. */
    bool is_exact;  /* A hexadecimal float that `real` holds exactly. */
    uint64_t integer;
    double real; /* Rounded from the first 19 or 20 digits, and infinite if too large. Set for integers too. */
} Numeral;

/* Scans as much of a zero-terminated text as makes a numeral. It starts with a digit, or a point and a digit. */
Numeral scan_numeral(const char *text);

/* The shortest decimal that reads back as the same finite value, with a point or an exponent: 1.0, -0.25, 1e-9. */
void text_float(Text *text, double value, uint32_t width);

#endif

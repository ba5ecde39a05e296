#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/unicode.h"

/* The powers of ten that a double holds exactly. */
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
enum { LARGEST_EXACT_POWER = 22, HUGE_EXPONENT = 1 << 29 };

static double half_from_bits(uint32_t bits)
{
    int exponent = (int)(bits >> 10 & 31);
    uint32_t fraction = bits & 1023;
    double magnitude = exponent == 31 ? (fraction ? (double)NAN : (double)INFINITY)
                       : exponent     ? ldexp(fraction + 1024, exponent - 25)
                                      : ldexp(fraction, -24);
    return bits & 0x8000 ? -magnitude : magnitude;
}

static uint32_t half_to_bits(double value)
{
    uint32_t sign = signbit(value) ? 0x8000 : 0;
    double magnitude = fabs(value);
    if (isnan(value))
        return sign | 0x7e00;
    if (magnitude >= 65520)
        return sign | 0x7c00;
    int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
    /* The leading one, and any carry from rounding, add themselves to the exponent field. */
    return sign | (((uint32_t)(exponent + 14) << 10) + (uint32_t)nearbyint(ldexp(magnitude, 10 - exponent)));
}

double float_from_bits(uint64_t bits, uint32_t width)
{
    if (width == 32) {
        uint32_t word = (uint32_t)bits;
        float single;
        memcpy(&single, &word, sizeof single);
        return single;
    }
    if (width == 16)
        return half_from_bits((uint32_t)bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint64_t float_to_bits(double value, uint32_t width)
{
    if (width == 32) {
        float single = (float)value;
        uint32_t word;
        memcpy(&word, &single, sizeof word);
        return word;
    }
    if (width == 16)
        return half_to_bits(value);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

double float_max(uint32_t width)
{
    return width == 16 ? 65504 : width == 32 ? (double)FLT_MAX : DBL_MAX;
}

/* `digits` times ten to the `exponent`, correctly rounded. */
static double scale_decimal(uint64_t digits, int exponent)
{
    if (digits <= (uint64_t)1 << 53 && abs(exponent) <= LARGEST_EXACT_POWER && FLT_EVAL_METHOD == 0)
        return exponent < 0 ? (double)digits / powers_of_ten[-exponent] : (double)digits * powers_of_ten[exponent];
    /* Without a decimal point, the locale has no say. */
    char text[48];
    (void)snprintf(text, sizeof text, "%llue%d", (unsigned long long)digits, exponent);
    return strtod(text, NULL);
}

/* The leading digits of a significand, and how far the point is from their end. */
typedef struct Significand {
    uint64_t digits;
    int shift;
    bool is_truncated; /* Some digit did not fit. */
    bool lost_nonzero;
} Significand;

static const char *scan_significand(const char *at, uint32_t base, Significand *significand, bool *has_point)
{
    const uint64_t most = base == 10 ? UINT64_MAX / 10 : UINT64_MAX / 16;
    for (;; at++) {
        if (*at == '.' && !*has_point) {
            *has_point = true;
            continue;
        }
        uint32_t digit = base == 10 ? (uint32_t)(*at - '0') : hex_digit(*at);
        if (digit >= base)
            return at;
        if (significand->is_truncated || significand->digits > most || significand->digits * base + digit < digit) {
            significand->is_truncated = true;
            significand->lost_nonzero |= digit != 0;
            significand->shift += !*has_point;
        } else {
            significand->digits = significand->digits * base + digit;
            significand->shift -= *has_point;
        }
    }
}

/* Scans `e-12` or `p+3`, if it is there. */
static const char *scan_exponent(const char *at, char letter, int *exponent)
{
    if (to_lower(*at) != letter)
        return at;
    const char *digit = at + 1 + (at[1] == '+' || at[1] == '-');
    if (!is_digit(*digit))
        return at;
    for (; is_digit(*digit); digit++)
        *exponent = *exponent < HUGE_EXPONENT / 10 ? *exponent * 10 + (*digit - '0') : HUGE_EXPONENT;
    if (at[1] == '-')
        *exponent = -*exponent;
    return digit;
}

Numeral scan_numeral(const char *text)
{
    Numeral numeral = {.is_hex =
                           text[0] == '0' && to_lower(text[1]) == 'x' && hex_digit(text[text[2] == '.' ? 3 : 2]) < 16};
    Significand significand = {0};
    int exponent = 0;
    const char *at = numeral.is_hex ? scan_significand(text + 2, 16, &significand, &numeral.has_point)
                                    : scan_significand(text, 10, &significand, &numeral.has_point);
    numeral.end = scan_exponent(at, numeral.is_hex ? 'p' : 'e', &exponent);
    numeral.has_exponent = numeral.end != at;
    numeral.integer = significand.digits;
    numeral.overflows = significand.is_truncated;
    if (numeral.is_hex) {
        exponent += 4 * significand.shift;
        /* A sticky last bit keeps lost digits from looking like a tie. */
        numeral.real = ldexp((double)(significand.digits | significand.lost_nonzero), exponent);
        double back = ldexp(numeral.real, -exponent);
        numeral.is_exact = !significand.lost_nonzero && back < 0x1p64 && (uint64_t)back == significand.digits;
    } else {
        numeral.real = scale_decimal(significand.digits, exponent + significand.shift);
    }
    return numeral;
}

typedef struct Decimal {
    uint64_t digits;
    int exponent;
} Decimal;

/* Rounds a positive value to `precision` significant digits. `magnitude` is the floor of its logarithm. */
static Decimal round_decimal(double value, int magnitude, int precision)
{
    int exponent = magnitude - precision + 1;
    if (precision <= 12 && abs(exponent) <= LARGEST_EXACT_POWER) {
        double scaled = exponent < 0 ? value * powers_of_ten[-exponent] : value / powers_of_ten[exponent];
        return (Decimal){(uint64_t)(scaled + 0.5), exponent};
    }
    char text[48];
    (void)snprintf(text, sizeof text, "%.*e", precision - 1, value);
    Decimal decimal = {0};
    const char *at = text;
    for (; *at != 'e'; at++)
        if (is_digit(*at))
            decimal.digits = decimal.digits * 10 + (uint64_t)(*at - '0');
    scan_exponent(at, 'e', &decimal.exponent);
    decimal.exponent -= precision - 1;
    return decimal;
}

static Decimal shortest_decimal(double value, uint32_t width)
{
    int magnitude = (int)floor(log10(value));
    Decimal decimal = {0};
    for (int precision = 1; precision <= DBL_DECIMAL_DIG; precision++) {
        decimal = round_decimal(value, magnitude, precision);
        double back = scale_decimal(decimal.digits, decimal.exponent);
        /* WGSL refuses a literal above the largest value, even one that would round to it. */
        if (back <= float_max(width) && float_round(back, width) == value)
            break;
    }
    for (; decimal.digits % 10 == 0; decimal.digits /= 10)
        decimal.exponent++;
    return decimal;
}

static void insert_point(Text *text, size_t digits_after)
{
    text_char(text, '.');
    char *point = text->data + text->size - 1 - digits_after;
    memmove(point + 1, point, digits_after);
    *point = '.';
}

void text_float(Text *text, double value, uint32_t width)
{
    if (signbit(value))
        text_char(text, '-');
    if (value == 0) {
        text_string(text, "0.0");
        return;
    }
    Decimal decimal = shortest_decimal(fabs(value), width);
    int length = 0;
    for (uint64_t rest = decimal.digits; rest; rest /= 10)
        length++;
    int before_point = length + decimal.exponent;
    bool is_scientific = before_point > 10 || before_point < -4;
    if (!is_scientific && before_point <= 0) {
        text_string(text, "0.");
        text_repeat(text, '0', (size_t)-before_point);
    }
    text_unsigned(text, decimal.digits);
    if (is_scientific) {
        if (length > 1)
            insert_point(text, (size_t)length - 1);
        text_char(text, 'e');
        text_signed(text, before_point - 1);
    } else if (decimal.exponent >= 0) {
        text_repeat(text, '0', (size_t)decimal.exponent);
        text_string(text, ".0");
    } else if (before_point > 0) {
        insert_point(text, (size_t)-decimal.exponent);
    }
}

/* The C library's transcendental functions and their tables are 30 KB, and every JavaScript engine has its own. */
#include <math.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
#define FROM_JAVASCRIPT(name) __attribute__((import_module("Math"), import_name(#name))) double javascript_##name

#define UNARY(name) \
    FROM_JAVASCRIPT(name)(double x); \
    double name(double x) \
    { \
        return javascript_##name(x); \
    }

UNARY(exp)
UNARY(log)
UNARY(log2)
UNARY(log10)
UNARY(sin)
UNARY(cos)
UNARY(tan)
UNARY(asin)
UNARY(acos)
UNARY(atan)
UNARY(sinh)
UNARY(cosh)
UNARY(tanh)
UNARY(asinh)
UNARY(acosh)
UNARY(atanh)

FROM_JAVASCRIPT(atan2)(double y, double x);
FROM_JAVASCRIPT(pow)(double x, double y);

double atan2(double y, double x)
{
    return javascript_atan2(y, x);
}

/* JavaScript gives NaN in these cases. */
double pow(double x, double y)
{
    return x == 1 || (x == -1 && isinf(y)) ? 1 : javascript_pow(x, y);
}

double exp2(double x)
{
    return javascript_pow(2, x);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* Stands in for 9 KB of the C library, in the modules that a page downloads, as heap.c and format.c do for more. */
#include <stdlib.h>
#include <string.h>

/* Takes what JavaScript does: decimal numbers and hexadecimal integers. */
double host_number(const char *text, size_t *length);

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
double strtod(const char *restrict text, char **restrict end)
{
    size_t length;
    double value = host_number(text, &length);
    if (end)
        *end = (char *)text + length;
    return value;
}

/* Each of these two is one instruction, which the C library was built without. */
void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
    return __builtin_memcpy(to, from, size);
}

void *memset(void *to, int byte, size_t size)
{
    return __builtin_memset(to, byte, size);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

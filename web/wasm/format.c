/* The part of printf that Weft calls: a width, with blanks or zeros before; a precision for s and e; l, ll and z;
 * %.0f of a whole number; and the conversions below. Anything else traps. The C library's is 11 KB, and needs a system
 * to write to. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A finite value that is not negative, as %e or else %.0f prints it. The text is the caller's to free. */
char *host_float(double value, size_t precision, bool has_exponent);

typedef struct Sink {
    char *text;
    size_t room, length;
    size_t width; /* Of the field that comes next. */
    char fill;
} Sink;

static void put(Sink *sink, char c)
{
    if (++sink->length < sink->room)
        sink->text[sink->length - 1] = c;
}

static void put_field(Sink *sink, const char *text, size_t length)
{
    for (; sink->width > length; sink->width--)
        put(sink, sink->fill);
    while (length--)
        put(sink, *text++);
}

static void put_integer(Sink *sink, uint64_t value, char conversion)
{
    if (conversion == 'd' && (int64_t)value < 0) {
        if (sink->width)
            __builtin_trap();
        put(sink, '-');
        value = -value;
    }
    char digits[20], *end = digits + sizeof digits, *at = end;
    uint32_t base = conversion == 'x' || conversion == 'X' ? 16 : 10;
    do
        *--at = (conversion == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % base];
    while (value /= base);
    put_field(sink, at, (size_t)(end - at));
}

static size_t scan_count(const char **format, va_list *arguments)
{
    if (**format == '*')
        return ++*format, (size_t)va_arg(*arguments, int);
    size_t count = 0;
    while (**format >= '0' && **format <= '9')
        count = 10 * count + (size_t)(*(*format)++ - '0');
    return count;
}

/* Starts after the %, and returns the conversion's letter. Only ll is wider than an int here. */
static const char *put_conversion(Sink *sink, const char *format, va_list *arguments)
{
    sink->fill = *format == '0' ? '0' : ' ';
    sink->width = scan_count(&format, arguments);
    size_t precision = *format == '.' ? (format++, scan_count(&format, arguments)) : SIZE_MAX;
    size_t modifiers = strspn(format, "lz");
    char conversion = *(format += modifiers);
    if (conversion == 's') {
        const char *text = va_arg(*arguments, const char *);
        put_field(sink, text, strnlen(text, precision));
    } else if (conversion == 'c' || conversion == '%') {
        put(sink, (char)(conversion == 'c' ? va_arg(*arguments, int) : '%'));
    } else if ((conversion == 'e' && precision != SIZE_MAX) || (conversion == 'f' && !precision)) {
        char *text = host_float(va_arg(*arguments, double), precision, conversion == 'e');
        put_field(sink, text, strlen(text));
        free(text);
    } else if (strchr("duxX", conversion) && precision == SIZE_MAX) {
        uint64_t value = modifiers == 2 ? va_arg(*arguments, uint64_t) : va_arg(*arguments, uint32_t);
        put_integer(sink, modifiers < 2 && conversion == 'd' ? (uint64_t)(int32_t)value : value, conversion);
    } else {
        __builtin_trap();
    }
    return format;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int vsnprintf(char *restrict text, size_t room, const char *restrict format, va_list arguments)
{
    Sink sink = {.text = text, .room = room};
    for (; *format; format++)
        if (*format == '%')
            format = put_conversion(&sink, format + 1, &arguments);
        else
            put(&sink, *format);
    if (room)
        text[sink.length < room ? sink.length : room - 1] = '\0';
    return (int)sink.length;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

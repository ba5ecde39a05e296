/* Memory and strings that cannot fail. */

#include <stdio.h>
#include <stdlib.h>

#include "cli.h"

void *reallocate(void *memory, size_t size)
{
    void *resized = realloc(memory, size);
    if (!resized)
        fail_for_memory();
    return resized;
}

char *format_string_with(const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = reallocate(NULL, size);
    (void)vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *format_string(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_string_with(format, arguments);
    va_end(arguments);
    return text;
}

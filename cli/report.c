/* Everything that the command says, in colour on a terminal. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

#define BOLD "\033[1m"
#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define MAGENTA "\033[1;35m"
#define CYAN "\033[1;36m"
#define PLAIN "\033[0m"

static bool wants_colour(void)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(no_colour && *no_colour) && !(terminal && !strcmp(terminal, "dumb")) && isatty(STDERR_FILENO);
}

void report_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    (void)fputs(wants_colour() ? BOLD "weft: " RED "error: " PLAIN : "weft: error: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
}

static void report_in_colour(const char *name, const weft_diagnostic *diagnostic)
{
    static const char *const severities[] = {
        [WEFT_ERROR] = RED "error", [WEFT_WARNING] = MAGENTA "warning", [WEFT_NOTE] = CYAN "note"};
    (void)fprintf(stderr, BOLD "%s:", name);
    if (diagnostic->line)
        (void)fprintf(stderr, "%u:%u:", diagnostic->line, diagnostic->column);
    (void)fprintf(stderr, " %s: " PLAIN BOLD "%s" PLAIN "\n", severities[diagnostic->severity], diagnostic->text);
    const char *caret = strrchr(diagnostic->excerpt, '^');
    if (caret)
        (void)fprintf(stderr, "%.*s" GREEN "^" PLAIN "\n", (int)(caret - diagnostic->excerpt), diagnostic->excerpt);
}

void report_result(const char *name, const weft_result *result)
{
    if (!*result->message)
        return;
    flockfile(stderr);
    if (!result->diagnostics)
        (void)fprintf(stderr, "%s: %s", name, result->message);
    else if (!wants_colour())
        (void)fputs(result->message, stderr);
    else
        for (const weft_diagnostic *diagnostic = result->diagnostics; diagnostic; diagnostic = diagnostic->next)
            report_in_colour(name, diagnostic);
    funlockfile(stderr);
}

void *reallocate(void *memory, size_t size)
{
    void *resized = realloc(memory, size);
    if (!resized) {
        report_error("out of memory");
        _Exit(EXIT_SHADER);
    }
    return resized;
}

char *format_string(const char *format, ...)
{
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = reallocate(NULL, size);
    (void)vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}

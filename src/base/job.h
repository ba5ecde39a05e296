/* One call of the API: its memory, its source, its diagnostics, and the way out on an error.
 *
 * An error unwinds straight to job_run. All memory belongs to arenas, so nothing needs cleaning up on the way, and no
 * function has to return or test a status. */
#ifndef WEFT_BASE_JOB_H
#define WEFT_BASE_JOB_H

#include <setjmp.h>
#include <stdarg.h>

#include "base/arena.h"

/* The offset of a diagnostic that has no place in the source. */
#define NOWHERE UINT32_MAX

/* This many zero bytes follow a source, so that a scanner needs no bounds check and may read a vector at a time. */
enum { SOURCE_PADDING = 32 };

typedef struct Source {
    const char *name;
    const char *text;
    uint32_t size;
    /* For a binary, names what is at an offset. A diagnostic then has that and the offset in its text, and no line. */
    const char *(*describe)(Job *job, uint32_t offset);
} Source;

struct Job {
    Pool pool;
    Arena arena; /* Holds the result. */
    Source source;
    weft_limits limits; /* job_reset fills in the defaults. */
    weft_status status;
    weft_diagnostic *first_diagnostic, *last_diagnostic;
    uint32_t warning_count;
    jmp_buf escape;
};

/* One of the limits on nesting in base/limits.h, as the host has lowered it. */
static inline uint32_t job_depth(const Job *job, uint32_t limit)
{
    return min_u32(limit, job->limits.nesting);
}

/* How many instructions or steps a source may lead to. */
uint64_t job_growth(const Job *job);

/* Forgets the previous job and its memory. */
void job_reset(Job *job);
/* Calls `work`, and returns when it does or when it fails. */
void job_run(Job *job, void (*work)(void *argument), void *argument);

_Noreturn COLD void job_out_of_memory(Job *job);
_Noreturn COLD void job_fail(Job *job, weft_status status, uint32_t offset, const char *format, ...) PRINTF_LIKE(4, 5);
_Noreturn COLD void job_fail_with(Job *job, weft_status status, uint32_t offset, const char *format, va_list arguments)
    PRINTF_LIKE(4, 0);

/* An error with notes: report the error, then each note, then call job_stop. */
COLD void job_report(Job *job, weft_severity severity, uint32_t offset, const char *format, ...) PRINTF_LIKE(4, 5);
_Noreturn COLD void job_stop(Job *job, weft_status status);

/* Formats a part of a message. */
COLD const char *job_format(Job *job, const char *format, ...) PRINTF_LIKE(2, 3);
/* "64 MiB" or "1000 bytes". */
COLD const char *job_size(Job *job, uint64_t bytes);
/* Text from a shader as a message may show it: short, and with nothing that a terminal would obey. */
COLD const char *job_printable(Job *job, const char *text, size_t length);
/* Every diagnostic, as `file:line:column: error: cause` with its excerpt. */
const char *job_message(Job *job);

#endif

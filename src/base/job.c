#include "base/job.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/unicode.h"

/* In code points. Machine-written shaders have very long lines and names. */
enum { EXCERPT_BEFORE = 100, EXCERPT_AFTER = 60, PRINTABLE_LENGTH = 120 };

uint64_t job_growth(const Job *job)
{
    return job->limits.growth + (uint64_t)LIMIT_GROWTH_FACTOR * job->source.size;
}

static void fill_limits(weft_limits *limits)
{
    limits->memory = limits->memory ? limits->memory : (uint64_t)LIMIT_MEMORY_MIB << 20;
    limits->output_size = limits->output_size ? limits->output_size : LIMIT_OUTPUT_SIZE;
    limits->growth = limits->growth ? limits->growth : LIMIT_GROWTH_BASE;
    limits->value_size = limits->value_size ? limits->value_size : LIMIT_VALUE_SIZE;
    limits->source_size = limits->source_size ? limits->source_size : LIMIT_SOURCE_SIZE;
    limits->type_size = limits->type_size ? limits->type_size : LIMIT_TYPE_SIZE;
    limits->nesting = limits->nesting ? limits->nesting : LIMIT_CONTROL_DEPTH;
}

void job_reset(Job *job)
{
    fill_limits(&job->limits);
    job->pool.most_size = job->limits.memory;
    pool_reclaim(&job->pool);
    job->arena = arena_open(job);
    job->source = (Source){.name = "<source>"};
    job->status = WEFT_OK;
    job->first_diagnostic = job->last_diagnostic = NULL;
    job->warning_count = 0;
}

void job_run(Job *job, void (*work)(void *argument), void *argument)
{
#ifdef CALL_UNTIL_LONGJMP /* From a setjmp.h that has no setjmp, as WebAssembly's has not. */
    CALL_UNTIL_LONGJMP(job->escape, work, argument);
#else
    if (!setjmp(job->escape))
        work(argument);
#endif
}

void job_stop(Job *job, weft_status status)
{
    job->status = status;
    longjmp(job->escape, 1);
}

void job_out_of_memory(Job *job)
{
    job_stop(job, WEFT_OUT_OF_MEMORY);
}

/* Copies one code point, or '?' for a control character or a stray byte. Returns the bytes consumed. */
static uint32_t append_printable(Text *out, const char *at, const char *end)
{
    CodePoint point = utf8_decode(at, end);
    bool is_control = (point.value < 0x20 && point.value != '\t') || (point.value >= 0x7f && point.value < 0xa0);
    if (point.value == INVALID_CODE_POINT || is_control)
        text_char(out, '?');
    else
        text_bytes(out, at, point.length);
    return point.length;
}

const char *job_printable(Job *job, const char *text, size_t length)
{
    Text out = {.arena = &job->arena};
    const char *end = text + length;
    for (uint32_t shown = 0; text < end && shown < PRINTABLE_LENGTH; shown++)
        text += append_printable(&out, text, end);
    if (text < end)
        text_string(&out, "...");
    return text_finish(&out);
}

static const char *excerpt(Job *job, const char *line, uint32_t column)
{
    const char *end = job->source.text + job->source.size;
    Text out = {.arena = &job->arena}, caret = {.arena = &job->arena};
    uint32_t at = 1;
    if (column > EXCERPT_BEFORE) {
        for (; at < column - EXCERPT_AFTER; at++)
            line += utf8_decode(line, end).length;
        text_string(&out, "...");
        text_string(&caret, "   ");
    }
    for (; line < end && !is_line_break(utf8_decode(line, end).value); at++) {
        if (at > max_u32(column, EXCERPT_BEFORE) + EXCERPT_AFTER) {
            text_string(&out, "...");
            break;
        }
        if (at < column)
            text_char(&caret, *line == '\t' ? '\t' : ' ');
        line += append_printable(&out, line, end);
    }
    text_format(&out, "\n%s^\n", text_finish(&caret));
    return text_finish(&out);
}

static void locate(Job *job, weft_diagnostic *diagnostic, uint32_t offset)
{
    const char *at = job->source.text, *end = at + job->source.size, *line = at;
    const char *place = at + min_u32(offset, job->source.size);
    diagnostic->line = diagnostic->column = 1;
    while (at < place) {
        CodePoint point = utf8_decode(at, end);
        at += point.length;
        if (point.value == '\r' && at < end && *at == '\n')
            continue;
        diagnostic->column++;
        if (is_line_break(point.value)) {
            diagnostic->line++;
            diagnostic->column = 1;
            line = at;
        }
    }
    diagnostic->excerpt = excerpt(job, line, diagnostic->column);
}

PRINTF_LIKE(4, 0)
static void report(Job *job, weft_severity severity, uint32_t offset, const char *format, va_list arguments)
{
    /* Locating takes a walk over the source, so a shader must not be able to ask for it without end. */
    if (severity == WEFT_ERROR)
        job->warning_count = 0;
    else if (++job->warning_count > LIMIT_WARNINGS)
        return;
    Text text = {.arena = &job->arena};
    text_format_with(&text, format, arguments);
    if (offset != NOWHERE && job->source.describe)
        text_format(&text, " (%s, at byte %u)", job->source.describe(job, offset), offset);
    weft_diagnostic *diagnostic = NEW(&job->arena, weft_diagnostic, 1);
    *diagnostic = (weft_diagnostic){.severity = severity, .text = text_finish(&text), .excerpt = ""};
    if (offset != NOWHERE && job->source.text && !job->source.describe)
        locate(job, diagnostic, offset);
    if (job->last_diagnostic)
        job->last_diagnostic->next = diagnostic;
    else
        job->first_diagnostic = diagnostic;
    job->last_diagnostic = diagnostic;
}

void job_report(Job *job, weft_severity severity, uint32_t offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(job, severity, offset, format, arguments);
    va_end(arguments);
}

void job_fail_with(Job *job, weft_status status, uint32_t offset, const char *format, va_list arguments)
{
    /* "invalid" goes without saying; the other kinds tell the user that the shader itself may be fine. */
    if (status != WEFT_INVALID && status != WEFT_BAD_OPTION) {
        Text cause = {.arena = &job->arena};
        text_format_with(&cause, format, arguments);
        job_report(job, WEFT_ERROR, offset, "%s: %s", weft_status_name(status), text_finish(&cause));
    } else {
        report(job, WEFT_ERROR, offset, format, arguments);
    }
    job_stop(job, status);
}

void job_fail(Job *job, weft_status status, uint32_t offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    job_fail_with(job, status, offset, format, arguments);
}

const char *job_format(Job *job, const char *format, ...)
{
    Text text = {.arena = &job->arena};
    va_list arguments;
    va_start(arguments, format);
    text_format_with(&text, format, arguments);
    va_end(arguments);
    return text_finish(&text);
}

const char *job_message(Job *job)
{
    static const char *const severities[] = {[WEFT_ERROR] = "error", [WEFT_WARNING] = "warning", [WEFT_NOTE] = "note"};
    if (!job->first_diagnostic)
        return "";
    Text out = {.arena = &job->arena};
    for (const weft_diagnostic *diagnostic = job->first_diagnostic; diagnostic; diagnostic = diagnostic->next) {
        text_string(&out, job->source.name);
        if (diagnostic->line)
            text_format(&out, ":%u:%u", diagnostic->line, diagnostic->column);
        text_format(&out, ": %s: %s\n%s", severities[diagnostic->severity], diagnostic->text, diagnostic->excerpt);
    }
    return text_finish(&out);
}

const char *weft_status_name(weft_status status)
{
    static const char *const names[] = {
        [WEFT_OK] = "ok",
        [WEFT_INVALID] = "invalid",
        [WEFT_UNSUPPORTED] = "unsupported",
        [WEFT_LIMIT] = "limit",
        [WEFT_OUT_OF_MEMORY] = "out of memory",
        [WEFT_INTERNAL] = "internal",
        [WEFT_TRAP] = "trap",
        [WEFT_BAD_OPTION] = "bad option",
    };
    return (uint32_t)status < COUNT_OF(names) ? names[status] : "unknown";
}

const char *job_size(Job *job, uint64_t bytes)
{
    bool is_round = bytes % BIT(20) == 0;
    return job_format(job, "%llu %s", (unsigned long long)(is_round ? bytes >> 20 : bytes), is_round ? "MiB" : "bytes");
}

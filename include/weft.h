/* Weft, a shader translator. This header is the whole API, for C11 and C++.
 *
 *     weft_context *weft = weft_create(NULL);
 *     weft_result r = weft_translate(weft, &(weft_source){.data = text, .size = size, .name = "blur.wgsl"},
 *                                    &(weft_target){.language = WEFT_SPIRV});
 *     if (r.status != WEFT_OK) fputs(r.message, stderr);
 *     else use(r.data, r.size);
 *     weft_destroy(weft);
 *
 * Zero is the default of every option, so clear a struct and set only what you need. The library has no global
 * state, does no I/O, and never aborts, exits or prints. A context serves one thread at a time; use one per thread.
 *
 * Structs grow only at their end. The inline functions below pass the caller's sizeof to the exported `_sized` ones,
 * so a program built against this header keeps working with later libraries. Bindings from other languages call the
 * `_sized` functions directly. */
#ifndef WEFT_H
#define WEFT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEFT_VERSION "0.1.0"

#if defined(__GNUC__) && !defined(_WIN32)
#define WEFT_API __attribute__((visibility("default")))
#else
#define WEFT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct weft_context weft_context;
typedef struct weft_module weft_module;

typedef enum weft_status {
    WEFT_OK = 0,
    WEFT_INVALID = 1,       /* The shader breaks its language's rules. */
    WEFT_UNSUPPORTED = 2,   /* The shader is valid, but Weft or the target cannot express it. */
    WEFT_LIMIT = 3,         /* The shader is past a limit of size or nesting. */
    WEFT_OUT_OF_MEMORY = 4, /* The allocator failed. The context is still usable. */
    WEFT_INTERNAL = 5,      /* A fault in Weft: please report it. */
    WEFT_BAD_OPTION = 6     /* The call is at fault: an unknown language, entry point or override, say. */
} weft_status;

typedef enum weft_language {
    WEFT_AUTO = 0, /* A source: from its first bytes, then its name's extension, else WGSL. A target: SPIR-V. */
    WEFT_WGSL = 1,
    WEFT_SPIRV = 2,
    WEFT_IR = 3 /* Weft's own IR, as text. */
} weft_language;

/* The host's allocator. `allocate` returns memory aligned as malloc's is, or NULL. Weft asks for a few large blocks
 * and keeps them until weft_destroy, so a warm context makes no calls. */
typedef struct weft_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory, size_t size);
    void *user;
} weft_allocator;

typedef struct weft_source {
    const void *data; /* Needs no terminator and no alignment, and is not used after the call returns. */
    size_t size;
    const char *name; /* For messages, and for its extension. */
    weft_language language;
    uint32_t reserved; /* Leave it zero. It fills the struct, so that a later field cannot land in padding. */
} weft_source;

/* The value of a pipeline-overridable constant, converted as WebGPU converts it: an integer is truncated and must be
 * in range, and a bool is true unless zero. */
typedef struct weft_override {
    const char *name; /* Its name, or its numeric id in decimal. */
    double value;
} weft_override;

enum {
    WEFT_NO_BOUNDS_CHECKS = 1 << 0 /* Trust the shader's indices and texel coordinates. */
};

typedef struct weft_target {
    weft_language language;
    const char *entry_point; /* NULL: all of them. */
    const weft_override *overrides;
    size_t override_count;
    uint64_t flags; /* Any of the WEFT_ flags above. */
} weft_target;

typedef enum weft_severity { WEFT_ERROR = 0, WEFT_WARNING = 1, WEFT_NOTE = 2 } weft_severity;

typedef struct weft_diagnostic {
    const struct weft_diagnostic *next;
    weft_severity severity;
    uint32_t line, column; /* From 1, the column in code points. Both are 0 where there is no place to point at. */
    const char *text;      /* The cause, in one line. */
    const char *excerpt;   /* The source line and a caret line under it, or "". */
} weft_diagnostic;

/* What a result points to belongs to the context, and lasts until the next call on it starts. To use it as that
 * call's source, copy it first. */
typedef struct weft_result {
    weft_status status;
    const void *data;    /* The output, aligned for 32-bit words. Text is followed by a zero byte. NULL on failure. */
    size_t size;         /* In bytes. */
    const char *message; /* Every diagnostic, ready to print. Never NULL; warnings come with WEFT_OK. */
    const weft_diagnostic *diagnostics; /* The same, as a list. */
} weft_result;

/* The version of the library, as WEFT_VERSION is that of the header. */
WEFT_API const char *weft_version(void);

/* "invalid", "unsupported" and so on. */
WEFT_API const char *weft_status_name(weft_status status);

/* The language with this name ("wgsl", "spirv", "ir"), or that a file name's extension stands for. Neither minds
 * case. Both give WEFT_AUTO when there is none. */
WEFT_API weft_language weft_language_from_name(const char *name);
WEFT_API weft_language weft_language_from_path(const char *path);

/* A language's usual extension, with its dot, or NULL. */
WEFT_API const char *weft_language_extension(weft_language language);

/* Makes a context, with malloc and free if `allocator` is NULL. Returns NULL when out of memory. */
WEFT_API weft_context *weft_create(const weft_allocator *allocator);

/* Frees a context, with its results and the modules that it read. Accepts NULL. */
WEFT_API void weft_destroy(weft_context *context);

WEFT_API void weft_translate_sized(weft_context *context, const weft_source *source, size_t source_size,
                                   const weft_target *target, size_t target_size, weft_result *result,
                                   size_t result_size);
WEFT_API void weft_read_sized(weft_context *context, const weft_source *source, size_t source_size,
                              weft_module **module, weft_result *result, size_t result_size);
WEFT_API void weft_write_sized(weft_context *context, const weft_module *module, const weft_target *target,
                               size_t target_size, weft_result *result, size_t result_size);

/* Reads, checks and writes a shader. `target` may be NULL for the defaults. */
static inline weft_result weft_translate(weft_context *context, const weft_source *source, const weft_target *target)
{
    weft_result result;
    weft_translate_sized(context, source, sizeof *source, target, sizeof *target, &result, sizeof result);
    return result;
}

/* Reads and checks a shader, for its diagnostics alone. It needs no entry point. */
static inline weft_result weft_check(weft_context *context, const weft_source *source)
{
    weft_result result;
    weft_read_sized(context, source, sizeof *source, NULL, &result, sizeof result);
    return result;
}

/* Reads and checks a shader once, to write it many times. `*module` is NULL on failure, and otherwise lasts until
 * weft_release or until its context is destroyed. */
static inline weft_result weft_read(weft_context *context, const weft_source *source, weft_module **module)
{
    weft_result result;
    weft_read_sized(context, source, sizeof *source, module, &result, sizeof result);
    return result;
}

/* Writes a module. This never changes the module, so several contexts may write the same one at once. */
static inline weft_result weft_write(weft_context *context, const weft_module *module, const weft_target *target)
{
    weft_result result;
    weft_write_sized(context, module, target, sizeof *target, &result, sizeof result);
    return result;
}

/* Gives a module's memory back to the context that read it, which must not be in use. Accepts NULL. */
WEFT_API void weft_release(weft_module *module);

#ifdef __cplusplus
}
#endif
#endif

/* What the files behind weft.h share. */
#ifndef WEFT_API_CONTEXT_H
#define WEFT_API_CONTEXT_H

#include "ir/module.h"
#include "rdna/read.h"
#include "text/reserved.h"
#include "wgsl/read.h"

struct weft_context {
    Job job;
    const weft_source *source; /* This and the next hold while a source is read. */
    Purpose purpose;
    const Vocabulary *vocabulary; /* Made when first needed, as are these. */
    const ReservedWords *reserved_words[WEFT_GLSL + 1 - WEFT_MSL];
};

static inline weft_context *context_of(Job *job)
{
    return (weft_context *)job; /* Its first member. */
}

struct weft_module {
    Arena arena;
    Module *module;
};

typedef struct Output {
    const void *data;
    size_t size;
    const weft_reflection *reflection;
} Output;

/* language.c */
Module *read_module(weft_context *context, Arena *arena, const weft_source *given, Purpose purpose);
Output call_function(weft_context *context, const weft_source *given, const weft_invocation *invocation);
const ReservedWords *reserved_words(const Module *module, weft_language language, const WordLists *lists);
/* Changes the module. */
Output write_module(Module *module, const weft_target *target);

/* target.c: applies the options that choose part of a module, fix its overrides or move its resources. */
void select_entry_point(Module *module, const char *name);
/* Leaves exactly one entry point. */
void select_compute_shader(Module *module, const char *name);
void apply_overrides(Module *module, const weft_override *overrides, size_t count, bool fixes_the_rest);
void apply_resource_options(Module *module);
void apply_optimization(Module *module, const weft_target *target);

#endif

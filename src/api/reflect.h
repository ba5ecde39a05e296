/* Reflection looks at a module twice: with the options applied and nothing lowered, and again once it has been written.
 * Writers keep the indices of entry points, overrides and globals, and give each resource that they add an Origin. */
#ifndef WEFT_API_REFLECT_H
#define WEFT_API_REFLECT_H

#include "ir/module.h"

typedef struct Reflector {
    Module *module;
    Arena *arena; /* The result's. */
    Arena scratch;
    weft_entry_point **entry_points;
    weft_override_info **overrides;
    ARRAY(weft_binding *) bindings;
    weft_binding **bindings_by_global;
    ARRAY(const weft_type *) types;
    Map type_indices;                                         /* From a type to its index in `types`, plus one. */
    uint32_t entry_point_count, override_count, global_count; /* The source's. */
} Reflector;

/* reflect.c */
Reflector reflect_source(Module *module);
/* `has_override_names` is whether the target's pipelines can set an override by its name. */
const weft_reflection *reflect_target(Reflector *r, bool has_override_names);

/* reflect_binding.c */
void reflect_source_bindings(Reflector *r);
void reflect_target_bindings(Reflector *r);

/* reflect_type.c */
const char *reflect_name(Reflector *r, Name name);
const weft_type *reflect_type(Reflector *r, Type type);

#endif

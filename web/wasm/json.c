/* The part of cJSON that cli/ calls. It keeps the tree, and leaves parsing and printing to JavaScript's JSON. */
#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

char *host_print(const cJSON *item, bool is_indented);
/* On failure, gives NULL and sets how much of the text was good. */
cJSON *host_parse(const char *text, size_t size, size_t *good_size);

/* As in cJSON, the first child's `prev` is the last. */
cJSON_bool cJSON_AddItemToArray(cJSON *array, cJSON *item)
{
    if (array->child)
        array->child->prev->next = item;
    else
        array->child = item;
    array->child->prev = item;
    return true;
}

/* JavaScript calls this too. `parent`, `key` and `string` may be NULL. */
cJSON *json_add(cJSON *parent, const char *key, int type, double number, const char *string)
{
    cJSON *item = reallocate(NULL, sizeof *item);
    *item = (cJSON){.type = type, .valuedouble = number};
    item->string = key ? format_string("%s", key) : NULL;
    item->valuestring = string ? format_string("%s", string) : NULL;
    if (parent)
        cJSON_AddItemToArray(parent, item);
    return item;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): a macro cannot follow each of cJSON's names. */
#define CREATE(name, parameter, type, number, string) \
    cJSON *cJSON_Create##name(parameter) \
    { \
        return json_add(NULL, NULL, type, number, string); \
    }

CREATE(Object, void, cJSON_Object, 0, NULL)
CREATE(Number, double value, cJSON_Number, value, NULL)
CREATE(String, const char *value, cJSON_String, 0, value)

#define ADD(name, type, number, string, ...) \
    cJSON *cJSON_Add##name##ToObject(cJSON *object, __VA_ARGS__) \
    { \
        return json_add(object, key, type, number, string); \
    }

ADD(Object, cJSON_Object, 0, NULL, const char *key)
ADD(Array, cJSON_Array, 0, NULL, const char *key)
ADD(True, cJSON_True, 0, NULL, const char *key)
ADD(Bool, value ? cJSON_True : cJSON_False, 0, NULL, const char *key, cJSON_bool value)
ADD(Number, cJSON_Number, value, NULL, const char *key, double value)
ADD(String, cJSON_String, 0, value, const char *key, const char *value)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#define IS(name, types) \
    cJSON_bool cJSON_Is##name(const cJSON *item) \
    { \
        return item && item->type & (types); \
    }

IS(Object, cJSON_Object)
IS(Array, cJSON_Array)
IS(True, cJSON_True)
IS(Bool, cJSON_True | cJSON_False)
IS(Number, cJSON_Number)
IS(String, cJSON_String)

int cJSON_GetArraySize(const cJSON *array)
{
    int count = 0;
    for (const cJSON *item = array->child; item; item = item->next)
        count++;
    return count;
}

cJSON *cJSON_GetObjectItemCaseSensitive(const cJSON *object, const char *string)
{
    cJSON *item = object->child;
    while (item && (!item->string || strcmp(item->string, string) != 0))
        item = item->next;
    return item;
}

void cJSON_Delete(cJSON *item)
{
    for (cJSON *next; item; item = next) {
        next = item->next;
        cJSON_Delete(item->child);
        free(item->string);
        free(item->valuestring);
        free(item);
    }
}

/* The hooks that cli/ gives are what this file calls anyway. */
void cJSON_InitHooks(cJSON_Hooks *hooks)
{
    (void)hooks;
}

char *cJSON_Print(const cJSON *item)
{
    return host_print(item, true);
}

char *cJSON_PrintUnformatted(const cJSON *item)
{
    return host_print(item, false);
}

cJSON *cJSON_ParseWithLengthOpts(const char *value, size_t buffer_length, const char **return_parse_end,
                                 cJSON_bool require_null_terminated)
{
    (void)require_null_terminated;
    cJSON *item = host_parse(value, buffer_length, &buffer_length);
    *return_parse_end = value + buffer_length;
    return item;
}

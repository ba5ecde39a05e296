/* What npm/weft.js calls. Options go through the command's own table, and answers come back as its JSON. */
#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

#define EXPORT(name) __attribute__((export_name(#name))) name

/* Each throws a WeftError. */
_Noreturn void host_refuse(const char *message);
_Noreturn void host_lacks_memory(void);

/* An instance serves one call at a time. Each answer lasts until the next call starts. */
static weft_context *context;
static Options options;
static ShaderInfo shader;
static weft_module *linked;
static cJSON *answer;
static char *complaint;

void fail_usage(const char *format, const char *argument)
{
    host_refuse(complaint = format_string(format, argument));
}

void fail_for_memory(void)
{
    host_lacks_memory();
}

void EXPORT(start_call)(void)
{
    context = context ? context : weft_create(NULL);
    free_options(&options);
    options = (Options){0};
    weft_release(linked);
    linked = NULL;
    free_shader_info(&shader);
    shader = (ShaderInfo){0};
    cJSON_Delete(answer);
    answer = NULL;
    free(complaint);
    complaint = NULL;
}

static cJSON *add_object(cJSON *list, const char *name)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    cJSON_AddStringToObject(object, "name", name);
    return object;
}

cJSON *EXPORT(describe)(void)
{
    answer = cJSON_CreateObject();
    cJSON_AddStringToObject(answer, "version", weft_version());
    cJSON *list = cJSON_AddArrayToObject(answer, "languages");
    for (weft_language language = WEFT_WGSL; weft_language_name(language); language++) {
        cJSON *object = add_object(list, weft_language_name(language));
        uint32_t traits = weft_language_traits(language);
        cJSON_AddStringToObject(object, "extension", weft_language_extension(language));
        cJSON_AddBoolToObject(object, "readable", (traits & WEFT_READABLE) != 0);
        cJSON_AddBoolToObject(object, "writable", (traits & WEFT_WRITABLE) != 0);
        cJSON_AddBoolToObject(object, "binary", (traits & WEFT_BINARY) != 0);
    }
    list = cJSON_AddArrayToObject(answer, "options");
    for (const Option *option = translation_options; option->name; option++) {
        cJSON *object = add_object(list, option->name);
        cJSON_AddStringToObject(object, "value", option->value ? option->value : "");
        cJSON_AddStringToObject(object, "help", option->help);
    }
    return answer;
}

/* The text must last until the call ends. */
void EXPORT(set_option)(size_t index, char *text)
{
    take_option(&options, &translation_options[index], text);
}

void EXPORT(set_link)(const void *data, size_t size)
{
    weft_result result = weft_read(context, &(weft_source){.data = data, .size = size, .name = "<link>"}, &linked);
    if (!linked)
        host_refuse(result.message);
    options.target.fragment_shader = linked;
}

/* Exported only from a module that reads RDNA, so that the other does without the parser. */
void set_shader_info(const char *text, size_t size)
{
    complaint = parse_shader_info(text, size, &shader);
    if (complaint)
        host_refuse(complaint);
}

static cJSON *describe_result(const weft_result *result, const char *name)
{
    answer = cJSON_CreateObject();
    cJSON_AddStringToObject(answer, "kind", weft_status_name(result->status));
    cJSON_AddStringToObject(answer, "message", result->message);
    cJSON *list = cJSON_AddArrayToObject(answer, "diagnostics");
    for (const weft_diagnostic *diagnostic = result->diagnostics; diagnostic; diagnostic = diagnostic->next)
        cJSON_AddItemToArray(list, diagnostic_json(name, diagnostic, result->status));
    if (result->reflection)
        cJSON_AddItemToArray(cJSON_AddArrayToObject(answer, "reflections"), reflection_tree(result->reflection));
    return answer;
}

/* Four words. JSON would cost as much as translating a small shader, so there is none if the output says it all. */
typedef struct Ending {
    const void *data;
    size_t size;
    uint32_t is_binary;
    cJSON *more;
} Ending;

const Ending *EXPORT(finish_call)(Command command, char *data, size_t size, const char *name, bool reflects)
{
    static Ending ending;
    weft_source source = describe_source(&options, (Bytes){data, size}, name, &shader);
    options.target.flags |= reflects ? WEFT_REFLECT : 0;
    weft_result result = command == COMMAND_CHECK     ? weft_check(context, &source)
                         : command == COMMAND_REFLECT ? weft_reflect(context, &source, &options.target)
                                                      : weft_translate(context, &source, &options.target);
    ending = (Ending){result.data, result.size, weft_language_traits(options.target.language) & WEFT_BINARY, NULL};
    if (result.status != WEFT_OK || result.diagnostics || result.reflection)
        ending.more = describe_result(&result, name);
    return &ending;
}

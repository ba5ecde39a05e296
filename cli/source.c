/* What the library is told about a source besides its bytes. The npm package shares this, so it does no I/O. */
#include <string.h>

#include "cli.h"

weft_source describe_source(const Options *options, Bytes bytes, const char *name, ShaderInfo *shader)
{
    bool is_elf = bytes.size >= 4 && !memcmp(bytes.data, "\177ELF", 4);
    if (!shader->json)
        shader->info = (weft_shader_info){.sizes = WEFT_SHADER_INFO_SIZES};
    if (options->workgroup_size[0] && !shader->info.workgroup_size[0])
        memcpy(shader->info.workgroup_size, options->workgroup_size, sizeof options->workgroup_size);
    return (weft_source){.data = bytes.data,
                         .size = bytes.size,
                         .name = name,
                         .language = options->from,
                         .shader_info = shader->json || is_elf ? &shader->info : NULL,
                         .subgroup_size = options->dispatch.subgroup_size,
                         .flags = options->source_flags};
}

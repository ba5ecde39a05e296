/* The SPIR-V reader, for Vulkan shaders in SPIR-V 1.0 to 1.6. */
#ifndef WEFT_SPIRV_READ_H
#define WEFT_SPIRV_READ_H

#include "ir/module.h"

/* Fills an empty module from its source, which is aligned for words and may have either byte order. */
void spirv_read(Module *module);

#endif

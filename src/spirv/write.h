/* The SPIR-V writer, for Vulkan 1.1 and later. */
#ifndef WEFT_SPIRV_WRITE_H
#define WEFT_SPIRV_WRITE_H

#include "ir/module.h"

/* Runs the passes that make a module fit for spirv_write. */
void spirv_prepare(Module *module);

/* The words are in the job's arena. */
Words spirv_write(Module *module);

#endif

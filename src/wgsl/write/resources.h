/* Makes a module's resources ones that WGSL can declare. */
#ifndef WEFT_WGSL_WRITE_RESOURCES_H
#define WEFT_WGSL_WRITE_RESOURCES_H

#include "ir/module.h"

/* Pointer parameters must have been specialized. Unless the module is_webgpu already, it is narrowed, and then:
 *
 *   - no function takes a handle, and each handle is a load of a whole global
 *   - no image is combined, and there are no arrays of descriptors, texel buffers or push constants
 *   - depth and comparison types, formats and access are what the uses need
 *   - each image instruction has the form of one WGSL function, but for the types of its layer and level
 *   - no two resources of an entry point share a binding */
void wgsl_lower_resources(Module *module, Arena *scratch);

#endif

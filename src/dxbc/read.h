/* Direct3D bytecode, shader models 4.0 to 5.1. docs/dxbc.md says what a translation means to a host. */
#ifndef WEFT_DXBC_READ_H
#define WEFT_DXBC_READ_H

#include "base/text.h"
#include "ir/module.h"

void dxbc_read(Module *module);

/* The listing that FXC would print for the job's source, without its comments. */
Text dxbc_disassemble(Job *job);

/* options.c. For a module that dxbc_read made: the first two come before the general options, and the last after. */
void dxbc_place_registers(Module *module);
void dxbc_prepare_for_webgpu(Module *module);
void dxbc_apply_formats(Module *module);

#endif

/* An AMDGPU code object, as elf.c finds it and kernel.c reads it. All places are offsets in the source. */
#ifndef WEFT_RDNA_ELF_H
#define WEFT_RDNA_ELF_H

#include "rdna/program.h"

typedef struct Span {
    uint32_t offset, size;
} Span;

/* A little-endian number of up to eight bytes. Fails unless it lies within the span. */
uint64_t span_number(Job *job, Span span, uint64_t at, uint32_t size);

/* What the metadata says of a kernel. */
typedef struct Kernel {
    const char *name, *symbol;
    Span arguments; /* A MessagePack array, or empty. */
    uint32_t workgroup_size[3];
    uint32_t most_invocations;
} Kernel;

typedef ARRAY(Kernel) Kernels;

Kernels read_kernel_metadata(Module *module, Span note);
/* `given` may have a workgroup size, and the bytes of LDS for arguments that point there. */
RdnaProgram kernel_program(Module *module, const Kernel *kernel, Span descriptor, Span code,
                           const weft_shader_info *given);

#endif

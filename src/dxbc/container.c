/* Finds the chunks of a container. The checksum is not read, and unknown chunks are skipped. */
#include "dxbc/program.h"

enum { SIZE_AT = 24, CHUNK_COUNT_AT = 28, HEADER_SIZE = 32, CHUNK_HEADER_SIZE = 8 };

static const struct {
    char tag[5];
    uint8_t kind, element_size;
} known_chunks[] = {{"SHDR", CHUNK_CODE, 0},     {"SHEX", CHUNK_CODE, 0},     {"ISGN", CHUNK_INPUTS, 24},
                    {"ISG1", CHUNK_INPUTS, 32},  {"OSGN", CHUNK_OUTPUTS, 24}, {"OSG5", CHUNK_OUTPUTS, 28},
                    {"OSG1", CHUNK_OUTPUTS, 32}, {"PCSG", CHUNK_PATCH, 24},   {"PSG1", CHUNK_PATCH, 32},
                    {"RDEF", CHUNK_RDEF, 0}};

static const struct {
    char tag[5];
    const char *refusal;
} foreign_chunks[] = {{"DXIL", "this is DXIL (shader model 6), and Weft reads only DXBC (shader models 4.0 to 5.1)"},
                      {"FX10", "this is a compiled effect: Weft reads the shaders in one, each as a file of its own"},
                      {"LIBF", "this is a shader library, which must be linked into a shader first"}};

static void check_header(Job *job, const Chunk *file)
{
    uint32_t first = chunk_word(file, 0);
    if (first >> 17 == 0x7fff && bit_field(first, 8, 8) <= 3)
        job_fail(job, WEFT_UNSUPPORTED, NOWHERE,
                 "this is Direct3D 9 bytecode (shader model %u), and Weft reads shader models 4.0 to 5.1",
                 bit_field(first, 8, 8));
    if (file->size < 4 || memcmp(file->bytes, "DXBC", 4) != 0)
        job_fail(job, WEFT_INVALID, 0, "this is not Direct3D bytecode, which starts with 'DXBC'");
    if (file->size < HEADER_SIZE || chunk_word(file, SIZE_AT) > file->size)
        job_fail(job, WEFT_INVALID, file->size, "the container is cut short");
    if (chunk_word(file, CHUNK_COUNT_AT) > (file->size - HEADER_SIZE) / 4)
        job_fail(job, WEFT_INVALID, CHUNK_COUNT_AT, "the container is too small for its list of chunks");
}

void dxbc_find_chunks(Job *job, Chunk chunks[CHUNK_COUNT])
{
    Chunk file = {.bytes = (const uint8_t *)job->source.text, .size = job->source.size};
    const char *refusal = NULL;
    check_header(job, &file);
    for (uint32_t i = 0; i < chunk_word(&file, CHUNK_COUNT_AT); i++) {
        uint32_t at = chunk_word(&file, HEADER_SIZE + 4 * i), size = chunk_word(&file, (uint64_t)at + 4);
        if ((uint64_t)at + CHUNK_HEADER_SIZE + size > file.size)
            job_fail(job, WEFT_INVALID, HEADER_SIZE + 4 * i, "chunk %u runs past the end of the container", i);
        for (uint32_t k = 0; k < COUNT_OF(known_chunks); k++)
            if (memcmp(file.bytes + at, known_chunks[k].tag, 4) == 0)
                chunks[known_chunks[k].kind] = (Chunk){file.bytes + at + CHUNK_HEADER_SIZE, size,
                                                       at + CHUNK_HEADER_SIZE, known_chunks[k].element_size};
        for (uint32_t k = 0; k < COUNT_OF(foreign_chunks); k++)
            if (memcmp(file.bytes + at, foreign_chunks[k].tag, 4) == 0)
                refusal = foreign_chunks[k].refusal;
    }
    if (!chunks[CHUNK_CODE].size)
        job_fail(job, refusal ? WEFT_UNSUPPORTED : WEFT_INVALID, NOWHERE, "%s",
                 refusal ? refusal : "the container has no code: no SHDR or SHEX chunk");
}

/* fxc DLL: a 64-bit Windows program that compiles compute shaders with DLL. Each line of its input is D3DCompile's
 * flags and a FILE. FILE.dxbc gets the bytecode and FILE.asm its listing, or FILE.log the reason why there is none.
 * It declares the little that it needs of Windows, so that it can be linted without those headers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 1024, HEX_LITERALS = 0x80 };

typedef struct Blob {
    const struct {
        void *query_interface, *add_reference;
        unsigned (*release)(struct Blob *);
        void *(*data)(struct Blob *);
        size_t (*size)(struct Blob *);
    } * methods;
} Blob;

typedef void (*Procedure)(void);
typedef int (*Compile)(const wchar_t *path, const void *macros, void *includes, const char *entry_point,
                       const char *profile, unsigned flags, unsigned effect_flags, Blob **code, Blob **messages);
typedef int (*Disassemble)(const void *code, size_t size, unsigned flags, const char *comment, Blob **listing);

void *LoadLibraryA(const char *path);
Procedure GetProcAddress(void *library, const char *name);

static void save(const char *stem, const char *extension, Blob *blob)
{
    char path[2 * LONGEST_PATH];
    snprintf(path, sizeof path, "%s%s", stem, extension);
    FILE *file = fopen(path, "wb");
    if (file && blob)
        fwrite(blob->methods->data(blob), 1, blob->methods->size(blob), file);
    if (!file || fclose(file)) {
        perror(path);
        exit(1);
    }
}

static void release(Blob *blob)
{
    if (blob)
        blob->methods->release(blob);
}

static void compile_file(void *library, const char *path, unsigned flags)
{
    Compile compile = (Compile)GetProcAddress(library, "D3DCompileFromFile");
    Disassemble disassemble = (Disassemble)GetProcAddress(library, "D3DDisassemble");
    Blob *code = NULL, *listing = NULL, *messages = NULL;
    wchar_t wide[LONGEST_PATH];
    mbstowcs(wide, path, LONGEST_PATH);
    compile(wide, NULL, NULL, "main", "cs_5_0", flags, 0, &code, &messages);
    if (code) {
        disassemble(code->methods->data(code), code->methods->size(code), HEX_LITERALS, NULL, &listing);
        save(path, ".asm", listing);
    }
    save(path, code ? ".dxbc" : ".log", code ? code : messages);
    release(code);
    release(listing);
    release(messages);
}

int main(int count, char **arguments)
{
    void *library = count == 2 ? LoadLibraryA(arguments[1]) : NULL;
    if (!library) {
        fputs("usage: fxc DLL, where DLL is d3dcompiler_47.dll\n", stderr);
        return 2;
    }
    puts("ready");
    fflush(stdout);
    char line[LONGEST_PATH], *path;
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = 0;
        unsigned flags = (unsigned)strtoul(line, &path, 10);
        compile_file(library, path + 1, flags);
    }
    return 0;
}

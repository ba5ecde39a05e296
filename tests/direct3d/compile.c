/* compile DLL: a 64-bit Windows program that compiles HLSL with FXC's or DXC's DLL. Each line of its input is
 * D3DCompile's flags, a profile, an entry point and a FILE. FILE.dxbc gets the bytecode and FILE.asm its listing, or
 * FILE.log the reason why there is none. It declares the little that it needs of Windows, so that it can be linted
 * without those headers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 1024, HEX_LITERALS = 0x80, SKIP_OPTIMIZATION = 1 << 2, UTF_8 = 65001 };

typedef struct Blob {
    const struct {
        void *query_interface, *add_reference;
        unsigned (*release)(struct Blob *);
        void *(*data)(struct Blob *);
        size_t (*size)(struct Blob *);
    } * methods;
} Blob;

typedef struct Guid {
    unsigned first;
    unsigned short second, third;
    unsigned char rest[8];
} Guid;

typedef struct DxcBuffer {
    const void *data;
    size_t size;
    unsigned encoding;
} DxcBuffer;

typedef struct DxcResult {
    const struct {
        void *query_interface, *add_reference;
        unsigned (*release)(struct DxcResult *);
        int (*status)(struct DxcResult *, int *);
        int (*result)(struct DxcResult *, Blob **);
        int (*messages)(struct DxcResult *, Blob **);
    } * methods;
} DxcResult;

typedef struct Dxc {
    const struct {
        void *query_interface, *add_reference, *release;
        int (*compile)(struct Dxc *, const DxcBuffer *, const wchar_t **arguments, unsigned count, void *includes,
                       const Guid *, DxcResult **);
        int (*disassemble)(struct Dxc *, const DxcBuffer *, const Guid *, DxcResult **);
    } * methods;
} Dxc;

static const Guid DXC_CLASS = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const Guid DXC_COMPILER_3 = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const Guid DXC_RESULT = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

typedef void (*Procedure)(void);
typedef int (*Compile)(const void *text, size_t size, const char *name, const void *macros, void *includes,
                       const char *entry_point, const char *profile, unsigned flags, unsigned effect_flags, Blob **code,
                       Blob **messages);
typedef int (*Disassemble)(const void *code, size_t size, unsigned flags, const char *comment, Blob **listing);
typedef int (*CreateInstance)(const Guid *class, const Guid *interface, Dxc **);

void *LoadLibraryA(const char *path);
Procedure GetProcAddress(void *library, const char *name);

typedef struct Request {
    unsigned flags;
    const char *profile, *entry_point, *path;
    DxcBuffer source;
} Request;

typedef struct Products {
    Blob *code, *listing, *messages;
} Products;

static DxcBuffer load(const char *path)
{
    static char text[1 << 24];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(text, 1, sizeof text, file) : 0;
    if (!file || fclose(file)) {
        perror(path);
        exit(1);
    }
    return (DxcBuffer){text, size, UTF_8};
}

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

static Products compile_with_fxc(void *library, const Request *request)
{
    Compile compile = (Compile)GetProcAddress(library, "D3DCompile");
    Disassemble disassemble = (Disassemble)GetProcAddress(library, "D3DDisassemble");
    Products made = {0};
    compile(request->source.data, request->source.size, "shader", NULL, NULL, request->entry_point, request->profile,
            request->flags, 0, &made.code, &made.messages);
    if (made.code)
        disassemble(made.code->methods->data(made.code), made.code->methods->size(made.code), HEX_LITERALS, NULL,
                    &made.listing);
    return made;
}

/* Models from 6.2 on get 16-bit types. */
static Products compile_with_dxc(Dxc *dxc, const Request *request)
{
    wchar_t profile[LONGEST_PATH], entry_point[LONGEST_PATH];
    mbstowcs(profile, request->profile, LONGEST_PATH);
    mbstowcs(entry_point, request->entry_point, LONGEST_PATH);
    const wchar_t *arguments[] = {L"-T",
                                  profile,
                                  L"-E",
                                  entry_point,
                                  request->flags & SKIP_OPTIMIZATION ? L"-Od" : L"-O3",
                                  L"-enable-16bit-types"};
    unsigned count = sizeof arguments / sizeof *arguments - (strcmp(request->profile + 3, "6_2") < 0);
    Products made = {0};
    DxcResult *result;
    int status;
    if (dxc->methods->compile(dxc, &request->source, arguments, count, NULL, &DXC_RESULT, &result) < 0)
        return made;
    result->methods->status(result, &status);
    result->methods->messages(result, &made.messages);
    if (status >= 0)
        result->methods->result(result, &made.code);
    result->methods->release(result);
    if (!made.code)
        return made;
    DxcBuffer code = {made.code->methods->data(made.code), made.code->methods->size(made.code), 0};
    if (dxc->methods->disassemble(dxc, &code, &DXC_RESULT, &result) >= 0) {
        result->methods->result(result, &made.listing);
        result->methods->release(result);
    }
    return made;
}

static Request read_request(char *line)
{
    Request request = {.flags = (unsigned)strtoul(line, &line, 10)};
    request.profile = strtok(line, " ");
    request.entry_point = strtok(NULL, " ");
    request.path = strtok(NULL, "\n");
    request.source = load(request.path);
    return request;
}

int main(int count, char **arguments)
{
    void *library = count == 2 ? LoadLibraryA(arguments[1]) : NULL;
    CreateInstance create = library ? (CreateInstance)GetProcAddress(library, "DxcCreateInstance") : NULL;
    Dxc *dxc = NULL;
    if (!library || (create && create(&DXC_CLASS, &DXC_COMPILER_3, &dxc) < 0)) {
        fputs("usage: compile DLL, where DLL is d3dcompiler_47.dll or dxcompiler.dll\n", stderr);
        return 2;
    }
    puts("ready");
    fflush(stdout);
    char line[LONGEST_PATH];
    while (fgets(line, sizeof line, stdin)) {
        Request request = read_request(line);
        Products made = dxc ? compile_with_dxc(dxc, &request) : compile_with_fxc(library, &request);
        if (made.code)
            save(request.path, ".asm", made.listing);
        save(request.path, made.code ? ".dxbc" : ".log", made.code ? made.code : made.messages);
        release(made.code);
        release(made.listing);
        release(made.messages);
    }
    return 0;
}

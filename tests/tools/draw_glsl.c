/* draw_glsl VERSION,VERTEX,FRAGMENT...: draws each pair of SPIR-V shaders as they are and as GLSL, and prints a line
 * for it as draw_pictures does. One of the two may be left out, and a shader is then made up for that stage. */
#include "support/check.h"
#include "support/picture.h"
#include "support/shell.h"

static Blob next_shader(char **list)
{
    char *path = *list, *comma = strchr(path, ',');
    *list = comma ? comma + 1 : path + strlen(path);
    if (comma)
        *comma = 0;
    return *path ? load_blob(path) : (Blob){0};
}

static void draws_each(void **state)
{
    for (char **item = *state; *item; item++) {
        const char *version = formatted("%.*s", (int)strcspn(*item, ","), *item);
        char *list = *item + strlen(version) + 1;
        Blob vertex = next_shader(&list), fragment = next_shader(&list);
        print_verdict(compare_glsl_pictures(vertex, fragment, version));
    }
}

int main(int count, char **arguments)
{
    (void)count;
    return run_tool(draws_each, arguments, "draw_glsl VERSION,VERTEX,FRAGMENT...");
}

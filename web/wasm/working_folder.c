/* WASI starts a program in the root. npm/command.js says where the user really is. */
#include <stdlib.h>
#include <unistd.h>

__attribute__((constructor)) static void enter_working_folder(void)
{
    const char *folder = getenv("PWD");
    if (!folder || chdir(folder))
        abort();
}

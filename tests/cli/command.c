#include "command.h"

int enter_example_folder(void **state)
{
    return enter_empty_folder(state) ||
           shell("for name in blur lit sum; do cp \"$ROOT/examples/$name.wgsl\" .; done && "
                 " printf 'const a = 1;\\nconst b = oops;\\n' >bad.wgsl")
               .status;
}

Blob succeeds(const char *line)
{
    Outcome outcome = shell(line);
    if (outcome.status || outcome.err.size)
        fail_msg("%s\ngave %d: %s", line, outcome.status, outcome.err.data);
    return outcome.out;
}

void fails(const char *line, int status, const char *part)
{
    Outcome outcome = shell(line);
    if (outcome.status != status || outcome.out.size || !strstr(outcome.err.data, part) ||
        strstr(outcome.err.data, "Sanitizer") || strstr(outcome.err.data, "runtime error"))
        fail_msg("%s\nshould give %d and \"%s\", but gave %d: %s", line, status, part, outcome.status,
                 outcome.err.data);
}

Blob translated_file(const char *path, weft_language language)
{
    return translated(load_blob(path).data, language);
}

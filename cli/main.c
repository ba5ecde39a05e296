/* The weft command. docs/command.md is its manual. */
#include "cli.h"
#include "system.h"

int main(int count, char **arguments)
{
    prepare_system();
    prepare_json();
    Options options = parse_options(count, arguments);
    Tasks tasks = {0};
    weft_context *linker = options.link ? weft_create(NULL) : NULL;
    ExitStatus status = options.link ? read_link(&options, linker) : EXIT_DONE;
    if (status == EXIT_DONE)
        status = plan_tasks(&options, &tasks);
    if (tasks.count)
        status = worse(status, run_tasks(&options, &tasks));
    if (options.depfile && status == EXIT_DONE && !write_depfile(&options, &tasks))
        status = EXIT_USAGE;
    weft_destroy(linker);
    free_tasks(&tasks);
    free_options(&options);
    return (int)status;
}

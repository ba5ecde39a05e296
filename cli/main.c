/* The weft command. docs/command.md is its manual. */
#include <signal.h>

#include "cli.h"

int main(int count, char **arguments)
{
    /* A closed pipe or a full quota is then an error to report, not a death by signal. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    Options options = parse_options(count, arguments);
    prepare_json();
    Tasks tasks = {0};
    ExitStatus status = plan_tasks(&options, &tasks);
    if (tasks.count)
        status = worse(status, run_tasks(&options, &tasks));
    free_tasks(&tasks);
    free_options(&options);
    return (int)status;
}

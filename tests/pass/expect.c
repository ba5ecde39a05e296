#include "expect.h"

#include "api/context.h"
#include "ir/text_form.h"
#include "ir/validate.h"

typedef struct Trial {
    Pass *pass;
    const char *text;
} Trial;

static void run_trial(void *argument)
{
    Trial *trial = argument;
    weft_context *context = test_context();
    const char *text = formatted("weft-ir 1 %s", trial->text);
    Module *module =
        read_module(context, &context->job.arena, &(weft_source){.data = text, .size = strlen(text)}, (Purpose){0});
    module->checks_bounds = module->is_narrowed = true;
    Arena scratch = arena_open(module->job);
    if (trial->pass)
        trial->pass(module, &scratch);
    validate_after(module, "the pass");
    trial->text = formatted("%s", ir_print(module).data);
}

/* The printed module, or else the message. */
static const char *outcome(Pass *pass, const char *text, weft_status status)
{
    Job *job = &test_context()->job;
    Trial trial = {pass, text};
    job_reset(job);
    job_run(job, run_trial, &trial);
    if (job->status != status)
        fail_msg("%s: %s", weft_status_name(job->status), job_message(job));
    return status == WEFT_OK ? trial.text : job_message(job);
}

void expect_rewrite(Pass *pass, const char *before, const char *after)
{
    const char *actual = outcome(pass, before, WEFT_OK), *expected = outcome(NULL, after, WEFT_OK);
    if (strcmp(actual, expected) != 0) {
        print_error("got:\n%s", actual);
        fail_msg("expected:\n%s", expected);
    }
}

void expect_refusal(Pass *pass, const char *before, weft_status status, const char *part)
{
    assert_contains(outcome(pass, before, status), part);
}

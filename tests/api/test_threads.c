/* Contexts on many threads, which share kept modules. `make threads` runs this under TSan. The modules' memory is made
 * read-only, so that in any build a write to one is a crash and not a matter of luck. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/samples.h"

enum { THREAD_COUNT = 8, MOST_BLOCKS = 64 };

typedef struct Pages {
    void *blocks[MOST_BLOCKS];
    size_t sizes[MOST_BLOCKS], count;
} Pages;

static void *allocate_pages(void *user, size_t size)
{
    Pages *pages = user;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    assert_true(pages->count < MOST_BLOCKS);
    pages->sizes[pages->count] = (size_t)round_up(size, page);
    pages->blocks[pages->count] = aligned_alloc(page, pages->sizes[pages->count]);
    return pages->blocks[pages->count++];
}

static void release_pages(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

static void protect(const Pages *pages, int access)
{
    for (size_t i = 0; i < pages->count; i++)
        assert_int_equal(mprotect(pages->blocks[i], pages->sizes[i], access), 0);
}

typedef struct Task {
    const weft_source *source;
    const weft_target *target;
    weft_module *module;
    uint64_t translation, writing; /* The digests that one thread alone got. */
} Task;

typedef ARRAY(Task) Tasks;

typedef struct Worker {
    pthread_t thread;
    const Tasks *tasks;
    uint32_t first, right_count;
} Worker;

static void *work(void *argument)
{
    Worker *worker = argument;
    weft_context *context = weft_create(NULL);
    for (uint32_t i = 0; i < worker->tasks->count; i++) {
        const Task *task = &worker->tasks->items[(worker->first + i) % worker->tasks->count];
        worker->right_count += digest(weft_write(context, task->module, task->target)) == task->writing &&
                               digest(weft_translate(context, task->source, task->target)) == task->translation;
    }
    weft_destroy(context);
    return NULL;
}

static Tasks plan_tasks(weft_context *owner)
{
    Sources sources = sample_sources();
    Targets targets = every_target();
    Tasks tasks = {0};
    array_for (const weft_source, source, &sources) {
        weft_module *module;
        assert_int_equal(weft_read(owner, source, &module).status, WEFT_OK);
        array_for (const weft_target, target, &targets)
            *array_add(scratch_arena(), &tasks) = (Task){source, target, module, 0, 0};
    }
    return tasks;
}

static void threads_get_what_one_alone_gets(void **state)
{
    (void)state;
    Pages pages = {0};
    weft_context *owner = weft_create(&(weft_allocator){allocate_pages, release_pages, &pages});
    Tasks tasks = plan_tasks(owner);
    protect(&pages, PROT_READ);
    array_for (Task, task, &tasks) {
        task->translation = digest(weft_translate(test_context(), task->source, task->target));
        task->writing = digest(weft_write(test_context(), task->module, task->target));
    }
    Worker workers[THREAD_COUNT];
    for (uint32_t i = 0; i < THREAD_COUNT; i++) {
        workers[i] = (Worker){.tasks = &tasks, .first = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (uint32_t i = 0; i < THREAD_COUNT; i++)
        pthread_join(workers[i].thread, NULL);
    protect(&pages, PROT_READ | PROT_WRITE);
    weft_destroy(owner);
    for (uint32_t i = 0; i < THREAD_COUNT; i++)
        assert_int_equal(workers[i].right_count, tasks.count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_get_what_one_alone_gets)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

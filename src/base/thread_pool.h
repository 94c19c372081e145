/* The threads of one world: the caller, and helpers that work with it on parallel loops during a step and sleep between
   steps. */
#pragma once

#include "base/memory.h"

typedef struct ThreadPool ThreadPool; /* NULL is a pool of one thread: every function takes it */

/* Does items [begin, end). `worker` is below r2i_thread_pool_size(), and no two calls at once have the same. */
typedef void RangeTask(void *context, int begin, int end, int worker);

/* Starts no thread: the first loop worth sharing does. Without a scheduler, it starts at most one a core. */
bool r2i_thread_pool_create(Memory *memory, int threads, r2_scheduler scheduler, ThreadPool **pool);
void r2i_thread_pool_destroy(Memory *memory, ThreadPool *pool); /* joins the threads */
int r2i_thread_pool_size(const ThreadPool *pool);

/* Between these, the first loop of more than one grain wakes the helpers, which then spin, waiting for more. Outside
   them, the caller does every loop alone. */
void r2i_thread_pool_begin(ThreadPool *pool);
void r2i_thread_pool_end(ThreadPool *pool);
/* The time since r2i_thread_pool_begin that went on loops which threads shared. */
double r2i_thread_pool_shared_ms(const ThreadPool *pool);

/* Returns when all `count` items are done. Ranges start at multiples of `grain`. Worker n starts on the nth share, so
   data stays in one core's cache from loop to loop, then helps the others; the caller can finish alone. */
void r2i_thread_pool_share(ThreadPool *pool, int count, int grain, RangeTask *task, void *context);

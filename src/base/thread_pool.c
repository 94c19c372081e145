/* A parallel for, with work stealing. A loop is cut into grains (runs of items), and each worker gets a share of them.
   A worker claims grains from its own share first, and then from the others.

   A helper thread reads the loop's description only after it has claimed grains, and the loop cannot end until those
   are done. So the caller never waits for a helper that has claimed nothing, however late that one wakes. */
#include "base/thread_pool.h"

#include "base/compiler.h"
#include "base/float_mode.h"
#include "base/platform.h"
#include "base/thread.h"
#include "base/vec.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>

enum { SPINS_BEFORE_YIELDING = 1000 };

typedef struct Grains {
  int begin, end;
} Grains;

typedef struct Loop {
  RangeTask *task;
  void *context;
  int count, grain;
} Loop;

typedef struct Worker {
  alignas(CACHE_LINE) _Atomic uint64_t share; /* packed Grains that nobody has claimed */
  alignas(CACHE_LINE) ThreadPool *pool;
  Thread thread;   /* where there is no host's scheduler */
  void *host_task; /* or under a host's scheduler */
} Worker;

/* Grouped in cache lines by who writes them, and how often. */
struct ThreadPool { // NOLINT(clang-analyzer-optin.performance.Padding)
  alignas(CACHE_LINE) Loop loop;
  atomic_uint loops_begun;
  atomic_bool helpers_wanted;
  int size;

  alignas(CACHE_LINE) atomic_uint grains_helped; /* in all loops so far; it wraps */

  alignas(CACHE_LINE) unsigned grains_left_to_helpers; /* the running total that grains_helped must reach */
  bool in_step, pool_started;
  double shared_ms;
  int thread_count;
  long process; /* that started the threads */
  r2_scheduler scheduler;

  alignas(CACHE_LINE) ConditionVariable condition;
  atomic_bool quitting;

  Worker workers[]; /* the caller is the first */
};

static uint64_t packed(Grains grains) { return (uint64_t)grains.end << 32 | (uint64_t)grains.begin; }
static Grains unpacked(uint64_t bits) { return (Grains){(int)(uint32_t)bits, (int)(bits >> 32)}; }

/* Takes half of what is left: the owner from the front and others from the back, so each meets the same data again. */
static bool claim(Worker *owner, bool from_front, Grains *claimed) {
  uint64_t seen = atomic_load_explicit(&owner->share, memory_order_relaxed);
  for (;;) {
    Grains all = unpacked(seen);
    if (all.begin == all.end) return false;
    int half = (all.end - all.begin - 1) / 2 + 1, middle = from_front ? all.begin + half : all.end - half;
    Grains front = {all.begin, middle}, back = {middle, all.end};
    *claimed = from_front ? front : back;
    if (atomic_compare_exchange_weak_explicit(&owner->share, &seen, packed(from_front ? back : front),
                                              memory_order_acquire, memory_order_relaxed))
      return true;
  }
}

/* Works through the share `offset` places after the worker's own. Returns how many grains it did. */
static unsigned work_on_share(ThreadPool *pool, int worker, int offset) {
  int owner = worker + offset < pool->size ? worker + offset : worker + offset - pool->size;
  unsigned done = 0;
  for (Grains grains; claim(&pool->workers[owner], offset == 0, &grains); done += grains.end - grains.begin) {
    Loop loop = pool->loop;
    int64_t end = (int64_t)grains.end * loop.grain;
    loop.task(loop.context, grains.begin * loop.grain, end < loop.count ? (int)end : loop.count, worker);
  }
  return done;
}

static void wait_a_moment(int *spins) {
  if (*spins < SPINS_BEFORE_YIELDING) {
    ++*spins;
    pause_cpu();
  } else {
    r2i_thread_yield();
  }
}

static void help_with_loop(ThreadPool *pool, int worker) {
  for (int offset = 0; offset < pool->size; offset++) {
    unsigned done = work_on_share(pool, worker, offset);
    if (done > 0) atomic_fetch_add_explicit(&pool->grains_helped, done, memory_order_release);
  }
}

static void help_with_step(void *argument) {
  const Worker *self = argument;
  ThreadPool *pool = self->pool;
  uint64_t mode = r2i_standard_float_mode();
  while (atomic_load_explicit(&pool->helpers_wanted, memory_order_relaxed)) {
    unsigned loop = atomic_load_explicit(&pool->loops_begun, memory_order_acquire);
    help_with_loop(pool, (int)(self - pool->workers));
    for (int spins = 0; atomic_load_explicit(&pool->loops_begun, memory_order_relaxed) == loop &&
                        atomic_load_explicit(&pool->helpers_wanted, memory_order_relaxed);)
      wait_a_moment(&spins);
  }
  r2i_restore_float_mode(mode);
}

static void run_pool_thread(void *argument) {
  ThreadPool *pool = ((Worker *)argument)->pool;
  for (unsigned seen = 0; !atomic_load(&pool->quitting);) {
    seen = r2i_condition_wait(&pool->condition, seen);
    help_with_step(argument);
  }
}

/* A thread that fails to start leaves its shares to the others. */
static void start_pool(ThreadPool *pool) {
  pool->pool_started = true;
  pool->process = r2i_process_id();
  for (Worker *worker = pool->workers + 1; worker < pool->workers + pool->size; worker++) {
    if (!r2i_thread_start(&worker->thread, run_pool_thread, worker)) return;
    pool->thread_count++;
  }
}

/* The child of a fork has the pool's memory but not its threads. Its copy of the condition variable still counts them
   as waiting, and may be locked, so any use of that could wait for ever. */
static bool is_inherited(const ThreadPool *pool) { return pool->pool_started && pool->process != r2i_process_id(); }

/* Returns false if the pool is left unusable, so that the caller works alone. */
static bool renew_if_inherited(ThreadPool *pool) {
  if (!is_inherited(pool)) return true;
  if (!r2i_condition_create(&pool->condition)) return false;
  pool->pool_started = false;
  pool->thread_count = 0;
  return true;
}

static void call_helpers(ThreadPool *pool) {
  atomic_store(&pool->helpers_wanted, true);
  if (pool->scheduler.start) {
    for (Worker *worker = pool->workers + 1; worker < pool->workers + pool->size; worker++)
      worker->host_task = pool->scheduler.start(pool->scheduler.context, help_with_step, worker);
    return;
  }
  if (!renew_if_inherited(pool)) return;
  if (!pool->pool_started) start_pool(pool);
  r2i_condition_broadcast(&pool->condition);
}

bool r2i_thread_pool_create(Memory *memory, int threads, r2_scheduler scheduler, ThreadPool **pool) {
  *pool = NULL;
  if (threads > 1 && !scheduler.start) threads = min_i(threads, r2i_core_count());
  if (threads <= 1) return true;
  size_t bytes = sizeof(ThreadPool) + (size_t)threads * sizeof(Worker);
  ThreadPool *made = r2i_allocate(memory, bytes);
  if (!made) return false;
  memset(made, 0, bytes);
  if (!r2i_condition_create(&made->condition)) {
    r2i_free(memory, made);
    return false;
  }
  made->size = threads;
  made->scheduler = scheduler;
  for (int i = 0; i < threads; i++) made->workers[i].pool = made;
  *pool = made;
  return true;
}

void r2i_thread_pool_destroy(Memory *memory, ThreadPool *pool) {
  if (!pool) return;
  r2i_thread_pool_end(pool);
  if (!is_inherited(pool)) {
    atomic_store(&pool->quitting, true);
    r2i_condition_broadcast(&pool->condition);
    for (int i = 1; i <= pool->thread_count; i++) r2i_thread_join(&pool->workers[i].thread);
    r2i_condition_destroy(&pool->condition);
  }
  r2i_free(memory, pool);
}

int r2i_thread_pool_size(const ThreadPool *pool) { return pool ? pool->size : 1; }

void r2i_thread_pool_begin(ThreadPool *pool) {
  if (!pool) return;
  pool->in_step = true;
  pool->shared_ms = 0;
}

double r2i_thread_pool_shared_ms(const ThreadPool *pool) { return pool ? pool->shared_ms : 0; }

void r2i_thread_pool_end(ThreadPool *pool) {
  if (!pool) return;
  pool->in_step = false;
  atomic_store(&pool->helpers_wanted, false);
  for (Worker *worker = pool->workers + 1; worker < pool->workers + pool->size; worker++) {
    if (worker->host_task) pool->scheduler.finish(pool->scheduler.context, worker->host_task);
    worker->host_task = NULL;
  }
}

static void deal(ThreadPool *pool, Loop loop, int grains) {
  pool->loop = loop;
  int each = grains / pool->size, extra = grains % pool->size;
  for (int i = 0, begin = 0; i < pool->size; i++) {
    Grains share = {begin, begin + each + (i < extra)};
    atomic_store_explicit(&pool->workers[i].share, packed(share), memory_order_release);
    begin = share.end;
  }
  unsigned begun = atomic_load_explicit(&pool->loops_begun, memory_order_relaxed);
  atomic_store_explicit(&pool->loops_begun, begun + 1, memory_order_release);
}

void r2i_thread_pool_share(ThreadPool *pool, int count, int grain, RangeTask *task, void *context) {
  if (!pool || !pool->in_step || count <= grain) {
    if (count > 0) task(context, 0, count, 0);
    return;
  }
  int grains = (count - 1) / grain + 1;
  double start = r2i_milliseconds();
  deal(pool, (Loop){task, context, count, grain}, grains);
  if (!atomic_load_explicit(&pool->helpers_wanted, memory_order_relaxed)) call_helpers(pool);
  unsigned expected = pool->grains_left_to_helpers + (unsigned)grains;
  for (int offset = 0; offset < pool->size; offset++) expected -= work_on_share(pool, 0, offset);
  pool->grains_left_to_helpers = expected;
  for (int spins = 0; atomic_load_explicit(&pool->grains_helped, memory_order_acquire) != expected;)
    wait_a_moment(&spins);
  pool->shared_ms += r2i_milliseconds() - start;
}

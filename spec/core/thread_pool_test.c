#include "base/thread.h"
#include "base/thread_pool.h"
#include "box_layouts.h"

#include <fenv.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ITEMS = 500, MAX_WORKERS = 5 };

/* The counts are plain, so that ThreadSanitizer sees any loop that is not ordered after the one before. */
typedef struct Tally {
  int count, grain, thread_pool_size;
  int times_done[MAX_ITEMS], calls[MAX_WORKERS];
  atomic_int faults;
} Tally;

static void tally_range(void *context, int begin, int end, int worker) {
  Tally *tally = context;
  if (begin % tally->grain != 0 || begin >= end || end > tally->count || worker >= tally->thread_pool_size)
    tally->faults++;
  tally->calls[worker]++;
  for (int i = begin; i < end; i++) tally->times_done[i]++;
}

static void check_loop(ThreadPool *thread_pool, int count, int grain) {
  Tally tally = {.count = count, .grain = grain, .thread_pool_size = r2i_thread_pool_size(thread_pool)};
  r2i_thread_pool_share(thread_pool, count, grain, tally_range, &tally);
  int wrong = tally.faults;
  for (int i = 0; i < MAX_ITEMS; i++) wrong += tally.times_done[i] != (i < count);
  assert_int_equal(wrong, 0);
}

static void check_steps(int threads, r2_scheduler scheduler) {
  Memory memory = {0};
  ThreadPool *thread_pool;
  uint64_t seed = 1;
  assert_true(r2i_thread_pool_create(&memory, threads, scheduler, &thread_pool));
  assert_int_equal(r2i_thread_pool_size(thread_pool), scheduler.start ? threads : min_i(threads, r2i_core_count()));
  for (int step = 0; step < 30; step++) {
    r2i_thread_pool_begin(thread_pool);
    for (int loop = 0; loop < 100; loop++)
      check_loop(thread_pool, next_below(&seed, MAX_ITEMS), 1 + next_below(&seed, 40));
    r2i_thread_pool_end(thread_pool);
    check_loop(thread_pool, MAX_ITEMS, 1);
  }
  r2i_thread_pool_destroy(&memory, thread_pool);
  assert_int_equal(memory.bytes, 0);
}

typedef struct HostTask {
  Thread thread;
  int rounding_after;
} HostTask;

typedef struct Host {
  HostTask tasks[MAX_WORKERS];
  int started, finished;
} Host;

static void *start_later(void *context, void (*task)(void *), void *argument) {
  Host *host = context;
  HostTask *started = &host->tasks[host->started++ % MAX_WORKERS];
  started->thread = (Thread){.run = task, .argument = argument};
  return started;
}

static void run_in_finish(void *context, void *started) {
  HostTask *task = started;
  fesetround(FE_UPWARD);
  task->thread.run(task->thread.argument);
  task->rounding_after = fegetround();
  fesetround(FE_TONEAREST);
  ((Host *)context)->finished++;
}

/* A new thread may inherit the rounding mode. */
static void *start_on_thread(void *context, void (*task)(void *), void *argument) {
  HostTask *started = start_later(context, task, argument);
  fesetround(FE_UPWARD);
  assert_true(r2i_thread_start(&started->thread, task, argument));
  fesetround(FE_TONEAREST);
  return started;
}

static void join_thread(void *context, void *started) {
  r2i_thread_join(&((HostTask *)started)->thread);
  ((Host *)context)->finished++;
}

static void *refuse_to_start(void *context, void (*task)(void *), void *argument) {
  return start_later(context, task, argument), NULL;
}

static void its_own_pool_does_each_item_once(void **state) {
  (void)state;
  for (int threads = 1; threads <= MAX_WORKERS; threads++) check_steps(threads, (r2_scheduler){0});
}

static void a_hosts_threads_do_each_item_once(void **state) {
  (void)state;
  Host host = {0};
  check_steps(MAX_WORKERS, (r2_scheduler){start_on_thread, join_thread, &host});
  assert_int_equal(host.started, 30 * (MAX_WORKERS - 1));
  assert_int_equal(host.finished, host.started);
}

static void a_host_may_run_tasks_late_and_keeps_its_rounding(void **state) {
  (void)state;
  Host host = {0};
  check_steps(MAX_WORKERS, (r2_scheduler){start_later, run_in_finish, &host});
  assert_int_equal(host.finished, host.started);
  assert_int_equal(host.tasks[0].rounding_after, FE_UPWARD);
}

static void a_host_may_refuse_tasks(void **state) {
  (void)state;
  Host host = {0};
  check_steps(3, (r2_scheduler){refuse_to_start, run_in_finish, &host});
  assert_int_equal(host.finished, 0);
}

static void loops_of_one_grain_wake_nobody(void **state) {
  (void)state;
  Host host = {0};
  Memory memory = {0};
  ThreadPool *thread_pool;
  assert_true(r2i_thread_pool_create(&memory, 3, (r2_scheduler){start_later, run_in_finish, &host}, &thread_pool));
  r2i_thread_pool_begin(thread_pool);
  check_loop(thread_pool, 64, 64);
  r2i_thread_pool_end(thread_pool);
  r2i_thread_pool_destroy(&memory, thread_pool);
  assert_int_equal(host.started, 0);
}

typedef struct Meeting {
  atomic_int arrived;
  float sums[2];
} Meeting;

/* Neither item can end until both have begun. */
static void meet(void *context, int begin, int end, int worker) {
  (void)begin, (void)end;
  Meeting *meeting = context;
  volatile float tiny = 1e-20F;
  meeting->sums[worker] = 1 + tiny;
  for (meeting->arrived++; meeting->arrived < 2;) r2i_thread_yield();
}

static void check_meetings(r2_scheduler scheduler) {
  Memory memory = {0};
  ThreadPool *thread_pool;
  assert_true(r2i_thread_pool_create(&memory, 2, scheduler, &thread_pool));
  for (int step = 0; step < 20 && r2i_thread_pool_size(thread_pool) == 2; step++) {
    Meeting meeting = {0};
    r2i_thread_pool_begin(thread_pool);
    r2i_thread_pool_share(thread_pool, 2, 1, meet, &meeting);
    r2i_thread_pool_end(thread_pool);
    assert_true(meeting.sums[0] == 1 && meeting.sums[1] == 1);
  }
  r2i_thread_pool_destroy(&memory, thread_pool);
}

static void helpers_join_every_step_and_round_to_nearest(void **state) {
  (void)state;
  Host host = {0};
  check_meetings((r2_scheduler){0});
  check_meetings((r2_scheduler){start_on_thread, join_thread, &host});
}

static void meet_in_a_step(ThreadPool *thread_pool) {
  Meeting meeting = {0};
  r2i_thread_pool_begin(thread_pool);
  r2i_thread_pool_share(thread_pool, 2, 1, meet, &meeting);
  r2i_thread_pool_end(thread_pool);
}

/* A meeting needs two threads, so a child that steps must have started its own. */
static void a_forked_child_may_step_and_destroy(void **state) {
  (void)state;
#ifdef __SANITIZE_THREAD__
  skip(); /* it does not follow threads that start after a fork */
#endif
  Memory memory = {0};
  ThreadPool *thread_pool;
  assert_true(r2i_thread_pool_create(&memory, 2, (r2_scheduler){0}, &thread_pool));
  for (int steps = 0; steps < 4 && thread_pool; steps++) {
    meet_in_a_step(thread_pool);
    pid_t child = fork();
    if (child == 0) {
      alarm(60); /* ends a child that hangs */
      for (int i = 0; i < steps; i++) meet_in_a_step(thread_pool);
      r2i_thread_pool_destroy(&memory, thread_pool);
      _exit(memory.bytes != 0);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
  }
  r2i_thread_pool_destroy(&memory, thread_pool);
}

static void creation_can_fail(void **state) {
  (void)state;
  int ration = 0;
  Memory memory = rationed_memory(&ration);
  ThreadPool *thread_pool;
  assert_false(r2i_thread_pool_create(&memory, 2, (r2_scheduler){start_later, run_in_finish, NULL}, &thread_pool));
  assert_null(thread_pool);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(its_own_pool_does_each_item_once),
      cmocka_unit_test(a_hosts_threads_do_each_item_once),
      cmocka_unit_test(a_host_may_run_tasks_late_and_keeps_its_rounding),
      cmocka_unit_test(a_host_may_refuse_tasks),
      cmocka_unit_test(loops_of_one_grain_wake_nobody),
      cmocka_unit_test(helpers_join_every_step_and_round_to_nearest),
      cmocka_unit_test(a_forked_child_may_step_and_destroy),
      cmocka_unit_test(creation_can_fail),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

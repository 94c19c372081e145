#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* for sched_getaffinity */
#endif

#include "base/thread.h"

#if defined(_WIN32)
#include <process.h>
#include <windows.h>

static unsigned __stdcall enter_thread(void *argument) {
  const Thread *thread = argument;
  thread->run(thread->argument);
  return 0;
}

bool r2i_thread_start(Thread *thread, void (*run)(void *argument), void *argument) {
  *thread = (Thread){.run = run, .argument = argument};
  thread->system = (HANDLE)_beginthreadex(NULL, 0, enter_thread, thread, 0, NULL);
  return thread->system != NULL;
}

void r2i_thread_join(Thread *thread) {
  WaitForSingleObject(thread->system, INFINITE);
  CloseHandle(thread->system);
}

bool r2i_bell_create(Bell *bell) {
  InitializeSRWLock((SRWLOCK *)&bell->lock);
  InitializeConditionVariable((CONDITION_VARIABLE *)&bell->rung);
  bell->rings = 0;
  return true;
}

void r2i_bell_destroy(Bell *bell) { (void)bell; }

static void lock(Bell *bell) { AcquireSRWLockExclusive((SRWLOCK *)&bell->lock); }
static void unlock(Bell *bell) { ReleaseSRWLockExclusive((SRWLOCK *)&bell->lock); }
static void wake_all(Bell *bell) { WakeAllConditionVariable((CONDITION_VARIABLE *)&bell->rung); }

static void sleep_unlocked(Bell *bell) {
  SleepConditionVariableSRW((CONDITION_VARIABLE *)&bell->rung, (SRWLOCK *)&bell->lock, INFINITE, 0);
}

int r2i_core_count(void) {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return (int)system.dwNumberOfProcessors;
}

void r2i_thread_yield(void) { SwitchToThread(); }
#else
#include <sched.h>
#include <signal.h>
#include <unistd.h>

static void *enter_thread(void *argument) {
  const Thread *thread = argument;
  thread->run(thread->argument);
  return NULL;
}

/* The thread inherits a full signal mask, so that the host's handlers run only on the host's threads. */
bool r2i_thread_start(Thread *thread, void (*run)(void *argument), void *argument) {
  *thread = (Thread){.run = run, .argument = argument};
  sigset_t all, hosts;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &hosts);
  bool started = pthread_create(&thread->system, NULL, enter_thread, thread) == 0;
  pthread_sigmask(SIG_SETMASK, &hosts, NULL);
  return started;
}

void r2i_thread_join(Thread *thread) { pthread_join(thread->system, NULL); }

bool r2i_bell_create(Bell *bell) {
  bell->rings = 0;
  if (pthread_mutex_init(&bell->lock, NULL) != 0) return false;
  if (pthread_cond_init(&bell->rung, NULL) == 0) return true;
  pthread_mutex_destroy(&bell->lock);
  return false;
}

void r2i_bell_destroy(Bell *bell) {
  pthread_cond_destroy(&bell->rung);
  pthread_mutex_destroy(&bell->lock);
}

static void lock(Bell *bell) { pthread_mutex_lock(&bell->lock); }
static void unlock(Bell *bell) { pthread_mutex_unlock(&bell->lock); }
static void wake_all(Bell *bell) { pthread_cond_broadcast(&bell->rung); }
static void sleep_unlocked(Bell *bell) { pthread_cond_wait(&bell->rung, &bell->lock); }

int r2i_core_count(void) {
#if defined(__linux__)
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  long online = sysconf(_SC_NPROCESSORS_ONLN);
  return online > 0 ? (int)online : 1;
}

void r2i_thread_yield(void) { sched_yield(); }
#endif

void r2i_bell_ring(Bell *bell) {
  lock(bell);
  bell->rings++;
  unlock(bell);
  wake_all(bell);
}

unsigned r2i_bell_wait(Bell *bell, unsigned heard) {
  lock(bell);
  while (bell->rings == heard) sleep_unlocked(bell);
  heard = bell->rings;
  unlock(bell);
  return heard;
}

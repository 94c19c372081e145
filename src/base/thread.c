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

bool r2i_condition_create(ConditionVariable *condition) {
  InitializeSRWLock((SRWLOCK *)&condition->lock);
  InitializeConditionVariable((CONDITION_VARIABLE *)&condition->signal);
  condition->broadcasts = 0;
  return true;
}

void r2i_condition_destroy(ConditionVariable *condition) { (void)condition; }

static void lock(ConditionVariable *condition) { AcquireSRWLockExclusive((SRWLOCK *)&condition->lock); }
static void unlock(ConditionVariable *condition) { ReleaseSRWLockExclusive((SRWLOCK *)&condition->lock); }
static void wake_all(ConditionVariable *condition) {
  WakeAllConditionVariable((CONDITION_VARIABLE *)&condition->signal);
}

static void sleep_unlocked(ConditionVariable *condition) {
  SleepConditionVariableSRW((CONDITION_VARIABLE *)&condition->signal, (SRWLOCK *)&condition->lock, INFINITE, 0);
}

long r2i_process_id(void) { return (long)GetCurrentProcessId(); }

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

bool r2i_condition_create(ConditionVariable *condition) {
  condition->broadcasts = 0;
  if (pthread_mutex_init(&condition->lock, NULL) != 0) return false;
  if (pthread_cond_init(&condition->signal, NULL) == 0) return true;
  pthread_mutex_destroy(&condition->lock);
  return false;
}

void r2i_condition_destroy(ConditionVariable *condition) {
  pthread_cond_destroy(&condition->signal);
  pthread_mutex_destroy(&condition->lock);
}

static void lock(ConditionVariable *condition) { pthread_mutex_lock(&condition->lock); }
static void unlock(ConditionVariable *condition) { pthread_mutex_unlock(&condition->lock); }
static void wake_all(ConditionVariable *condition) { pthread_cond_broadcast(&condition->signal); }
static void sleep_unlocked(ConditionVariable *condition) { pthread_cond_wait(&condition->signal, &condition->lock); }

long r2i_process_id(void) { return (long)getpid(); }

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

void r2i_condition_broadcast(ConditionVariable *condition) {
  lock(condition);
  condition->broadcasts++;
  unlock(condition);
  wake_all(condition);
}

unsigned r2i_condition_wait(ConditionVariable *condition, unsigned seen) {
  lock(condition);
  while (condition->broadcasts == seen) sleep_unlocked(condition);
  seen = condition->broadcasts;
  unlock(condition);
  return seen;
}

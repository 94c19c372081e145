/* The system's threads: POSIX or Win32. */
#pragma once

#include <stdbool.h>

#if defined(_WIN32)
/* A HANDLE, an SRWLOCK and a CONDITION_VARIABLE are each one pointer, so windows.h stays out of this header. */
typedef void *SystemThread, *SystemLock, *SystemCondition;
#else
#include <pthread.h>
typedef pthread_t SystemThread;
typedef pthread_mutex_t SystemLock;
typedef pthread_cond_t SystemCondition;
#endif

/* It must stay where it is until joined. */
typedef struct Thread {
  void (*run)(void *argument);
  void *argument;
  SystemThread system;
} Thread;

bool r2i_thread_start(Thread *thread, void (*run)(void *argument), void *argument);
void r2i_thread_join(Thread *thread);

/* A condition variable with its own lock. It counts its broadcasts, so that none is missed. */
typedef struct ConditionVariable {
  SystemLock lock;
  SystemCondition signal;
  unsigned broadcasts;
} ConditionVariable;

bool r2i_condition_create(ConditionVariable *condition);
void r2i_condition_destroy(ConditionVariable *condition);
void r2i_condition_broadcast(ConditionVariable *condition);
/* Sleeps while the count of broadcasts is `seen`, and returns the new count. */
unsigned r2i_condition_wait(ConditionVariable *condition, unsigned seen);

/* Changes in the child of a fork, which has none of its parent's other threads. */
long r2i_process_id(void);
/* The number of cores that this process may run on. */
int r2i_core_count(void);
/* Lets another thread have this core. */
void r2i_thread_yield(void);

/* Tells the CPU that this is a spin loop. */
static inline void pause_cpu(void) {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb");
#endif
}

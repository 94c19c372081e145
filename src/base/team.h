/* The threads of one world. During a step they share loops; between steps they sleep. */
#pragma once

#include "base/memory.h"

typedef struct Team Team; /* NULL is a team of one: every function takes it */

/* Does items [begin, end). `worker` is below r2i_team_size(), and no two calls at once have the same. */
typedef void RangeTask(void *context, int begin, int end, int worker);

/* Starts no thread: the first loop worth sharing does. Its own pool has no more of them than there are cores. */
bool r2i_team_create(Memory *memory, int threads, r2_scheduler scheduler, Team **team);
void r2i_team_destroy(Memory *memory, Team *team); /* joins the threads */
int r2i_team_size(const Team *team);

/* Between these, the first loop of more than one grain wakes the helpers, which then spin, waiting for more. Outside
   them, the caller does every loop alone. */
void r2i_team_begin(Team *team);
void r2i_team_end(Team *team);

/* Returns when all `count` items are done. Ranges start at multiples of `grain`. Worker n starts on the nth share, so
   data stays in one core's cache from loop to loop, then helps the others; the caller can finish alone. */
void r2i_team_share(Team *team, int count, int grain, RangeTask *task, void *context);

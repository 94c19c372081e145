/* A seeded game that uses every feature of a world, through the public API alone. What it does on a turn follows from
   the seed, the turn's number and the world's contents, so a world that was restored or loaded can go on with it. */
#pragma once

#include "rigid2d.h"

typedef struct Scenario {
  uint64_t seed;
  int edits; /* the most on a turn */
  int stack; /* the height of a pyramid of boxes beside the rest; 40 is enough for threads to share one island */
} Scenario;

/* These end the program with a message if a call fails that must not. */
r2_world *scenario_world(Scenario scenario, r2_world_def def);
/* Each returns a digest of all that it saw: ids, events, query results, and the world's hash afterwards. A turn is an
   edit, then a step. */
uint64_t scenario_edit(Scenario scenario, r2_world *world, int turn);
uint64_t scenario_step(Scenario scenario, r2_world *world, int turn);
/* The hash, the objects and the events. */
uint64_t scenario_look(r2_world *world);
/* Asks what must change nothing. */
void scenario_pry(r2_world *world, uint64_t seed);

/* The level is a world's static bodies, with their colliders, proxies and tree. It may be far larger than the rest, and
   seldom changes, so checkpoints share one copy of it for as long as world->level_edited stays false.

   Its records lie among the others in the world's arrays. Copies are packed, and runs say where they belong. */
#pragma once

#include "model/world.h"

typedef struct Run {
  int start, count;
} Run;

/* Slots in order. The last run may reach past the end of its array. */
typedef ARRAY(Run) Runs;

typedef struct Selection {
  Runs bodies, colliders, proxies;
} Selection;

/* The records of a selection. The colliders hold references to their shapes. */
typedef struct Packed {
  ARRAY(Body) bodies;
  ARRAY(Collider) colliders;
  ARRAY(Proxy) proxies;
} Packed;

/* Reserve, which can fail and leaves the contents alone; then pack, which cannot. */
bool r2i_reserve_packed(Memory *memory, Packed *packed, const r2_world *world, const Selection *selection);
void r2i_pack(Packed *packed, const r2_world *world, const Selection *selection);
/* Into reserved room. It leaves the world's counts, and takes the colliders below that count to hold references. */
void r2i_unpack(r2_world *world, const Packed *packed, const Selection *selection);
/* Of the live ones among these. */
void r2i_release_shapes(const Collider *colliders, int first, int end);
void r2i_free_packed(Memory *memory, Packed *packed);

typedef struct Level {
  atomic_int references;
  Memory memory;
  Selection own, others; /* the others include free slots */
  Packed records;        /* with empty lists of contacts, joints and overlaps, and no visit stamps */
  Tree tree;
  bool is_settled; /* no proxy waits for its tree, the broad phase or the sensors, so steps will not change these */
} Level;

/* With one reference; NULL without memory. */
Level *r2i_copy_level(const r2_world *world);
Level *r2i_retain_level(Level *level);
void r2i_release_level(Level *level); /* NULL is harmless */
/* Whether a new copy would hold the same records. It visits them all, so it is for assertions. */
bool r2i_level_matches(const Level *level, const r2_world *world);

/* Contacts, joints and overlaps come and go on static bodies without counting as edits, so the heads of those lists are
   not in the copy. A restore clears them first, and afterwards finds them again from the restored links. Both cost in
   proportion to the links, not to the level. */
void r2i_detach_level(r2_world *world);
void r2i_attach_level(r2_world *world);

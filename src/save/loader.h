/* Building a world from a save. The world is new, so its slots are taken in the order of ids. */
#pragma once

#include "save/reader.h"

typedef struct LoadedShape {
  r2_shape *shape; /* holds a reference */
} LoadedShape;

typedef struct LoadedPair {
  BegunPair pair;
  bool has_contact;
} LoadedPair;

typedef struct Loader {
  Reader reader;        /* of the present section */
  const char *subject;  /* what is being read, for a message */
  int number;           /* which of those, from 1; or 0 */
  uint64_t previous_id; /* within the present list */
  uint64_t last_id;     /* the world's */
  int64_t weight_left;  /* see r2i_collider_weight */
  ARRAY(LoadedShape) shapes;
  IntArray first_proxies; /* by collider; those of one follow each other. NONE where it has none. */
  ARRAY(LoadedPair) contact_pairs;
  bool has_history;
  r2_bytes attachment;
} Loader;

typedef r2_status LoadPart(Loader *loader);

/* A count, then that many items. */
r2_status r2i_load_list(Loader *loader, const char *subject, LoadPart *load_item);

/* ---- load_objects.c: the lasting sections ---- */

LoadPart r2i_load_world, r2i_load_shapes, r2i_load_all_bodies, r2i_load_colliders, r2i_load_joints, r2i_load_characters,
    r2i_load_accumulators;

/* ---- load_rules.c ---- */

LoadPart r2i_load_rules;

/* ---- load_pairs.c ---- */

LoadPart r2i_load_pairs, r2i_load_frame;
/* Once the contacts are there: a begun pair that has none ends in the next step, unless it touches by then. */
LoadPart r2i_part_lone_pairs;

/* ---- load_history.c ---- */

LoadPart r2i_load_history;

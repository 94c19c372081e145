/* An overlap is a pair of colliders that has begun and has no contact: one is a sensor, or a character touches
   something that it cannot push. Each collider has a list of its overlaps, in no particular order; edges are as for
   contacts. */
#pragma once

#include "model/records.h"

typedef struct Overlap {
  int colliders[2]; /* the lower id first; NONE in a free record */
  union {
    int next[2];            /* edges */
    int next_free_plus_one; /* in a free record */
  };
  int previous[2];   /* edges */
  uint8_t layers[2]; /* at the begin */
  bool is_touch;     /* both were solid at the begin */
} Overlap;

/* All zero is empty. The state is the set of live records, and the waiting events in their order. */
typedef struct Overlaps {
  ARRAY(Overlap) all;
  int live, free_plus_one;
  ARRAY(Event) waiting; /* for the next step; there is always room for the end of every overlap */
  /* Derived: proxies of static and sleeping bodies that have been edited since the last step. There is always room for
     all, and listing too many changes no result. */
  IntArray edited;
  bool behind; /* the last step ran out of memory for its sensors, so the next one catches up first */
} Overlaps;

#define FOR_EACH_OVERLAP(world, collider, edge) \
  for (int edge = (collider)->first_overlap; (edge) != NONE; \
       (edge) = (world)->overlaps.all.items[edge_owner(edge)].next[edge_side(edge)])

/* Room for `more` overlaps, and for their begins and ends. */
r2_status r2i_reserve_overlaps(r2_world *world, int more);
/* Takes a reserved record, and makes no event. The colliders come in the order of their ids. */
void r2i_add_overlap(r2_world *world, const int colliders[2], const uint8_t layers[2], bool is_touch);
/* Makes no event. */
void r2i_remove_overlap(r2_world *world, int overlap);
/* The overlap of two colliders, in either order, or NONE. */
int r2i_find_overlap(const r2_world *world, int collider_a, int collider_b);
Event r2i_overlap_end(const r2_world *world, int overlap);
/* For a collider about to be destroyed or left without proxies; the ends wait for the next step. Other edits need no
   call, since they renew its proxies. */
void r2i_end_overlaps(r2_world *world, int collider);
/* Sorts the waiting events from `first` on, by time and then by ids. */
void r2i_sort_waiting(r2_world *world, int first);
void r2i_free_overlaps(r2_world *world);

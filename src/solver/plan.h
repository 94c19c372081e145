/* Making the plan: groups.c splits the awake bodies, and plan.c packs each group's constraints. */
#pragma once

#include "solver/passes.h"

/* A constraint on its way into a bundle. */
typedef struct Assignment {
  int member;
  int place; /* color * BUNDLE_KINDS + kind */
} Assignment;

typedef struct GroupDraft {
  int body_end, assignment_end; /* in the draft's lists, where the next group starts */
  int weight;                   /* bodies plus constraints */
  int extra_substeps;
  int next_body; /* while the list of bodies is filled */
} GroupDraft;

/* It lives in the arena. A node is a place in the list of awake dynamic bodies. */
typedef struct PlanDraft {
  int node_count, group_count, overflow_count;
  int *node_bodies, *parents, *weights, *node_groups;
  uint8_t *extra_substeps; /* by node */
  GroupDraft *groups;
  int *bodies;                        /* by group */
  Assignment *assignments;            /* by group */
  SortEntry *entries, *spare_entries; /* for the overflow */
  int *next_stages;                   /* by slot: the first that its body is free in */
  int *cursors;                       /* by place */
} PlanDraft;

static inline int contact_kind(unsigned flags) {
  return flags & CONTACT_RICH ? BUNDLE_RICH : flags & CONTACT_TWO_POINTS ? BUNDLE_TWO_POINTS : BUNDLE_ONE_POINT;
}

/* Extra substeps stop where all of an island's substeps, times its bodies and constraints, come to this: about a third
   of a millisecond. */
enum { SUBSTEP_BUDGET = 20480 };

static inline int affordable_extra_substeps(const r2_world *world, int wanted, int weight) {
  if (wanted == 0) return 0;
  return max_i(min_i(wanted, SUBSTEP_BUDGET / weight - world->settings.substeps), 0);
}

/* Fills the draft's groups, bodies and assignments, and the plan's slots and kinematic list. */
void r2i_draft_groups(r2_world *world, Plan *plan, PlanDraft *draft);
r2_status r2i_make_plan(r2_world *world, Solver *solver);

/* What r2i_measure_crowding needs of the arena. */
size_t r2i_crowding_size(const r2_world *world);

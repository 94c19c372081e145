/* A tether is a rope or distance joint of a character with a mass. It limits the character's moves, unless the
   character carries what is at its far end. */
#pragma once

#include "model/world.h"

typedef struct Tether {
  uint64_t id;      /* the joint's */
  int other;        /* the body at the far end, or NONE */
  Vec anchor;       /* at the far end */
  Vec span;         /* from there to the character's anchor */
  double low, high; /* the lengths that it allows */
  bool is_spring;   /* one that the character hangs from: `low` and `high` are both its present length */
  bool is_carried;  /* its far end follows the moves, and does not limit them */
} Tether;

static inline bool is_tether_type(const Joint *joint) { return joint->type == R2_ROPE || joint->type == R2_DISTANCE; }

/* Whether a joint holds its anchors together or apart, rather than only urging them. */
static inline bool binds_anchors(const Joint *joint) {
  if (joint->type == R2_DISTANCE) return !(joint->parts & R2_JOINT_SPRING) || (joint->parts & R2_JOINT_LIMITS);
  return joint->type != R2_MOUSE && joint->type != R2_MOTOR && joint->type != R2_GEAR;
}

/* What a joint gave the body at this edge, in the last step that solved it. */
static inline Vec joint_force_on(const r2_world *world, int edge) {
  const Joint *joint = joint_at(world, edge_owner(edge));
  return vec_scale(vec(joint->reaction_x, joint->reaction_y), edge_side(edge) ? 1 : -1);
}

/* Whether the joint at this edge of a character's body is a tether that has limited its moves since the last step. */
bool r2i_has_limited_moves(const r2_world *world, const Body *body, int edge);

/* Replaces `tether` with the one of the next id, for the body's origin at `position`. False if there is none. */
bool r2i_next_tether(const r2_world *world, const Body *body, Vec position, Tether *tether);

/* In id order. */
#define FOR_EACH_TETHER(world, body, position, tether) \
  for (Tether tether = {0}; r2i_next_tether(world, body, position, &(tether));)

/* Of those, the ones that limit moves. */
#define FOR_EACH_LIMITING_TETHER(world, body, position, tether) \
  FOR_EACH_TETHER(world, body, position, tether) \
  if (!(tether).is_carried)

/* Its length can change too little for a load to be pulled ahead of the character's `body`. */
static inline bool is_rod(const Body *body, const Tether *tether) {
  return tether->high - tether->low < body->thickness;
}

/* The unit direction that the tether blocks, if it is within `tolerance` of a limit and `motion` goes that way;
   otherwise zero. */
static inline Vec tether_blocks(const Tether *tether, Vec motion, double tolerance) {
  double length = vec_length(tether->span), rate = vec_dot(motion, tether->span);
  if (rate > 0 && length >= tether->high - tolerance) return vec_unit(tether->span);
  return rate < 0 && length <= tether->low + tolerance ? vec_neg(vec_unit(tether->span)) : vec(0, 0);
}

/* The motion from `position` that comes nearest to `motion` and takes no tether further past a limit. */
Vec r2i_tethered_motion(const r2_world *world, const Body *body, Vec position, Vec motion);
/* How far the worst of them is past a limit, or 0. */
double r2i_tether_excess(const r2_world *world, const Body *body, Vec position);

/* A move is made between steps, so to the solver it would only be an error in each of the character's joints, which it
   would close no faster than push_speed. Instead the joints retrace it: their anchor starts the step where it was
   before the moves, and arrives at the step's end. What is attached then follows as it would a moving body, and pulls
   back on a character that has a mass. Only the direct solver has anchors that move; see solver/direct/joint_axes.c. */
#include "character/characters.h"
#include "character/mover.h"
#include "character/tethers.h"

void r2i_mark_retracing_joints(r2_world *world, const Character *record) {
  const Body *body = body_at(world, record->body);
  /* The step after the last move counts too, since feet must hold against a load's stopping. */
  if (vec_equal(record->unretraced, vec(0, 0)) && vec_equal(record->pace, vec(0, 0))) return;
  FOR_EACH_JOINT(world, body, edge) {
    Joint *joint = joint_at(world, edge_owner(edge));
    if (joint->awake_index != NONE && binds_anchors(joint) && !r2i_limits_moves(world, body, edge))
      joint->retraces[edge_side(edge)] = true;
  }
}

void r2i_unmark_retracing_joints(r2_world *world, const Character *record) {
  FOR_EACH_JOINT(world, body_at(world, record->body), edge) {
    joint_at(world, edge_owner(edge))->retraces[edge_side(edge)] = false;
  }
}

void r2i_start_retrace(const r2_world *world, Character *record, double dt) {
  Ride *ride = &record->ride;
  Velocity velocity = limited_velocity(world, vec_scale(record->unretraced, 1 / dt), 0);
  ride->retraced = vec_scale(vec(velocity.x, velocity.y), dt);
  /* A body that ploughs has that much of the moves in its own velocity. */
  ride->anchor_velocity = vec_scale(vec_sub(ride->retraced, ride->is_ploughing ? record->ploughed : vec(0, 0)), 1 / dt);
  record->unretraced = vec(0, 0);
}

Vec r2i_relieve_retrace(r2_world *world, Character *record, Vec missing) {
  Body *body = body_at(world, record->body);
  Vec way = vec_unit(record->pace);
  double against = -vec_dot(vec_sub(linear_velocity(body), record->carry), way);
  double relief = record->is_resisted ? min_d(min_d(vec_dot(missing, way), vec_length(record->pace)), against) : 0;
  record->is_resisted &= against > max_d(relief, 0);
  FOR_EACH_JOINT(world, body, edge) record->is_resisted |= edge_retraces(world, edge);
  if (relief <= 0) return vec(0, 0);
  add_velocity(world, body, way, relief);
  return vec_scale(way, relief);
}

/* Takes this from its velocity, as far as the step has added it. */
static void undo_gain(r2_world *world, Body *body, Vec gain) {
  Vec way = vec_unit(gain), before = vec(body->previous_velocity.x, body->previous_velocity.y);
  double speed = min_d(vec_length(gain), vec_dot(vec_sub(linear_velocity(body), before), way));
  if (speed > 0) add_velocity(world, body, way, -speed);
}

/* On the character, summed in id order. */
static Vec force_of_retraces(const r2_world *world, const Body *body) {
  Vec force = vec(0, 0);
  for (uint64_t last = 0;;) {
    uint64_t least = UINT64_MAX;
    int next = NONE;
    FOR_EACH_JOINT(world, body, edge) {
      uint64_t id = joint_at(world, edge_owner(edge))->identity.id;
      if (!edge_retraces(world, edge) || id <= last || id >= least) continue;
      least = id;
      next = edge;
    }
    if (next == NONE) return force;
    force = vec_add(force, joint_force_on(world, next));
    last = least;
  }
}

void r2i_hold_against_retrace(r2_world *world, const Character *record, double dt) {
  Body *body = body_at(world, record->body);
  Vec up = vec_unit(character_up(world, record));
  if (record->ride.ground == NONE && !vec_equal(up, vec(0, 0))) return;
  Vec force = force_of_retraces(world, body), way = vec_unit(force);
  double most = max_d(fabs(vec_dot(record->pace, way)), fabs(vec_dot(record->ride.previous_pace, way)));
  Vec gain = vec_scale(way, min_d(vec_length(force) * dt * body->inverse_mass, most));
  undo_gain(world, body, vec_add_scaled(gain, up, -vec_dot(gain, up)));
  undo_gain(world, body, vec_scale(up, max_d(vec_dot(gain, up), 0)));
}

/* A sweep stops one body, but what is joined to it has gone on for the whole step: a wheel would be left on the road
   while its car sinks past it. So where a stop has opened a joint, the body at the other end goes back along its own
   path to the same moment, and so on outward. That ends where the joints are still closed, so a whipping chain loses
   time only near its tip. */
#include "continuous/sweep_segments.h"
#include "model/joint_geometry.h"

static double beyond(double value, double low, double high) { return max_d(max_d(low - value, value - high), 0); }

/* How far the anchors are from where the joint allows them. */
static double opening_of(const r2_world *world, const Joint *joint) {
  Vec between = joint_separation(world, joint);
  bool has_limits = joint->parts & R2_JOINT_LIMITS;
  switch ((r2_joint_type)joint->type) {
  case R2_REVOLUTE:
  case R2_WELD: return vec_length(between);
  case R2_PRISMATIC:
  case R2_WHEEL: {
    Vec axis = joint_axis(world, joint);
    double along = has_limits ? beyond(vec_dot(between, axis), joint->limits.low, joint->limits.high) : 0;
    return max_d(fabs(vec_cross(between, axis)), along);
  }
  case R2_DISTANCE:
    if (has_limits) return beyond(vec_length(between), joint->limits.low, joint->limits.high);
    return joint->parts & (R2_JOINT_SPRING | R2_JOINT_MOTOR) ? 0 : fabs(vec_length(between) - joint->length);
  case R2_ROPE: return is_winch(joint) ? 0 : beyond(vec_length(between), 0, joint->length);
  case R2_MOUSE:
  case R2_MOTOR:
  case R2_GEAR:
  case R2_PULLEY: break; /* they do not hold their anchors together */
  }
  return 0;
}

/* The share of the step at which the body's own path ends. */
static double end_of_path(const Sweep *sweep, const Body *body) {
  const Sweeper *sweeper = sweep->sweeper;
  for (int i = 0; is_fast(sweep, body) && i < sweeper->jointed_stops.count; i++)
    if (sweeper->jointed_stops.items[i].body == body_slot(body)) return sweeper->jointed_stops.items[i].time;
  return 1;
}

static void hold_back_from(const Sweep *sweep, TimedBody stop) {
  r2_world *world = sweep->world;
  Body *first = body_at(world, stop.body);
  if (first->visit_stamp == world->last_visit_stamp) return;
  first->visit_stamp = world->last_visit_stamp;
  world->traversal.count = 0;
  array_push(world->traversal, stop.body);
  for (int i = 0; i < world->traversal.count; i++) {
    FOR_EACH_JOINT(world, body_at(world, world->traversal.items[i]), edge) {
      const Joint *joint = joint_at(world, edge_owner(edge));
      int slot = across_joint(world, edge);
      if (joint->awake_index == NONE || slot == NONE) continue;
      Body *other = body_at(world, slot);
      if (!is_dynamic(other) || other->visit_stamp == world->last_visit_stamp ||
          opening_of(world, joint) <= world->settings.tolerances.slop)
        continue;
      other->visit_stamp = world->last_visit_stamp;
      array_push(world->traversal, slot);
      double end = end_of_path(sweep, other);
      if (stop.time < end) r2i_stop_body(sweep, slot, stop.time / end);
    }
  }
}

void r2i_hold_back_jointed_bodies(const Sweep *sweep) {
  Sweeper *sweeper = sweep->sweeper;
  r2_world *world = sweep->world;
  if (sweeper->jointed_stops.count == 0) return;
  r2i_sort(sweeper->jointed_stops.items, sweeper->jointed_stops.count, sizeof(TimedBody), r2i_is_earlier, world);
  r2i_start_traversals(world);
  world->last_visit_stamp++;
  for (int i = 0; i < sweeper->jointed_stops.count; i++) hold_back_from(sweep, sweeper->jointed_stops.items[i]);
}

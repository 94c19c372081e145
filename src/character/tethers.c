#include "character/tethers.h"

#include "model/joint_geometry.h"

/* Each pass projects on every tether in turn. The mover refuses a stride that still breaks one. */
enum { PROJECTION_PASSES = 8 };

/* A spring without limits is left to the solver. */
static bool find_range(const r2_world *world, const Joint *joint, Tether *tether) {
  bool is_rope = joint->type == R2_ROPE, has_limits = !is_rope && (joint->parts & R2_JOINT_LIMITS);
  if (!is_rope && (joint->type != R2_DISTANCE || (!has_limits && (joint->parts & R2_JOINT_SPRING)))) return false;
  if (!joint_is_enabled(world, joint)) return false;
  tether->low = has_limits ? joint->limits.low : is_rope ? -DBL_MAX : joint->length;
  tether->high = has_limits ? joint->limits.high : joint->length;
  return true;
}

bool r2i_next_tether(const r2_world *world, const Body *body, Vec position, Tether *tether) {
  uint64_t last = tether->id;
  if (!is_dynamic(body)) return false;
  FOR_EACH_JOINT(world, body, edge) {
    const Joint *joint = joint_at(world, edge_owner(edge));
    uint64_t id = joint->identity.id;
    if (id <= last || (tether->id != last && id > tether->id) || !find_range(world, joint, tether)) continue;
    tether->id = id;
    tether->other = across_joint(world, edge);
    tether->anchor = joint_anchor(world, joint, !edge_side(edge));
    tether->span =
        vec_add(vec_sub(joint_anchor(world, joint, edge_side(edge)), tether->anchor), vec_sub(position, body->origin));
  }
  return tether->id != last;
}

Vec r2i_tethered_motion(const r2_world *world, const Body *body, Vec position, Vec motion) {
  bool has_changed = true;
  for (int pass = 0; pass < PROJECTION_PASSES && has_changed; pass++) {
    has_changed = false;
    FOR_EACH_TETHER(world, body, position, tether) {
      /* Taking up a stretch that is there already is the solver's work. */
      Vec end = vec_add(tether.span, motion);
      double now = vec_length(tether.span), wanted = vec_length(end);
      double allowed = clamp_d(wanted, min_d(tether.low, now), max_d(tether.high, now));
      if (allowed == wanted) continue;
      motion = vec_sub(vec_scale(vec_unit(end), allowed), tether.span);
      has_changed = true;
    }
  }
  return motion;
}

double r2i_tether_excess(const r2_world *world, const Body *body, Vec position) {
  double excess = 0;
  FOR_EACH_TETHER(world, body, position, tether) {
    double length = vec_length(tether.span);
    excess = max_d(excess, max_d(length - tether.high, tether.low - length));
  }
  return excess;
}

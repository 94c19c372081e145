#include "character/tethers.h"

#include "character/backing.h"
#include "character/characters.h"
#include "model/joint_geometry.h"

/* Each pass projects on every tether in turn. The mover refuses a stride that still breaks one. */
enum { PROJECTION_PASSES = 8 };
/* The most jointed bodies in a load that is carried. */
enum { MAX_CARRIED = 32 };

static bool is_sprung(const Joint *joint) {
  const r2_spring *spring = &joint->spring;
  return joint->type == R2_DISTANCE && (joint->parts & R2_JOINT_SPRING) &&
         (spring->by_stiffness ? spring->stiffness + spring->damping : spring->hertz) > 0;
}

static bool is_in_the_air(const r2_world *world, const Body *body) {
  const Character *record = r2i_character_of(world, body);
  return !record->surfaces[SURFACE_GROUND].key && !vec_equal(character_up(world, record), vec(0, 0));
}

static bool is_tether(const r2_world *world, const Body *body, const Joint *joint) {
  if ((joint->type != R2_ROPE && joint->type != R2_DISTANCE) || !joint_is_enabled(world, joint)) return false;
  return joint->type == R2_ROPE || (joint->parts & R2_JOINT_LIMITS) || !(joint->parts & R2_JOINT_SPRING) ||
         (is_sprung(joint) && is_in_the_air(world, body));
}

/* In the air, only the solver changes a spring's length. If the script's fall did, and the spring pulled the body back,
   both velocities would grow for ever. */
static void find_range(const r2_world *world, const Body *body, const Joint *joint, Tether *tether) {
  bool is_rope = joint->type == R2_ROPE, has_limits = !is_rope && (joint->parts & R2_JOINT_LIMITS);
  bool is_free = !is_rope && (joint->parts & R2_JOINT_SPRING);
  tether->low = has_limits ? joint->limits.low : is_rope || is_free ? -R2_MAX_MAGNITUDE : joint->length;
  tether->high = has_limits ? joint->limits.high : is_free ? R2_MAX_MAGNITUDE : joint->length;
  if (is_sprung(joint) && is_in_the_air(world, body) && !tether->is_carried)
    tether->low = tether->high = vec_length(tether->span);
}

/* Whether the bodies that are jointed to `first`, other than through the character, are loose and lighter than it.
   Their masses are summed as whole numbers, so that the order of the lists has no effect. */
static bool is_light_and_loose(const r2_world *world, const Body *character, int first) {
  enum { WHOLE = 1 << 20 };
  int found[MAX_CARRIED + 2] = {body_slot(character), first}, count = 2, share = 0;
  for (int next = 1; next < count; next++) {
    const Body *body = found[next] == NONE ? NULL : body_at(world, found[next]);
    if (!body || !is_dynamic(body) || (body->flags & BODY_CHARACTER) || count > MAX_CARRIED + 1) return false;
    share += (int)(WHOLE * min_d(body->mass / character->mass, 1));
    if (share >= WHOLE) return false;
    FOR_EACH_JOINT(world, body, edge) {
      int other = across_joint(world, edge), place = 0;
      while (place < count && found[place] != other) place++;
      if (place == count && count < COUNT_OF(found) && joint_is_enabled(world, joint_at(world, edge_owner(edge))))
        found[count++] = other;
    }
  }
  return true;
}

/* A light load is not carried if it is caught on something, as a hook is, or if it holds the character up. */
static bool is_carried(const r2_world *world, const Body *body, int edge, const Tether *tether) {
  const Joint *joint = joint_at(world, edge_owner(edge));
  Vec gravity = world->settings.gravity, reaction = vec(joint->reaction_x, joint->reaction_y);
  double lift = vec_dot(reaction, gravity) * (edge_side(edge) ? -1 : 1);
  return lift <= body->mass * vec_dot(gravity, gravity) / 2 && is_light_and_loose(world, body, tether->other) &&
         !r2i_backing_of(world, body_at(world, tether->other), vec_unit(tether->span)).is_walled;
}

bool r2i_next_tether(const r2_world *world, const Body *body, Vec position, Tether *tether) {
  uint64_t last = tether->id;
  if (!is_dynamic(body)) return false;
  FOR_EACH_JOINT(world, body, edge) {
    const Joint *joint = joint_at(world, edge_owner(edge));
    uint64_t id = joint->identity.id;
    if (id <= last || (tether->id != last && id > tether->id) || !is_tether(world, body, joint)) continue;
    tether->id = id;
    tether->other = across_joint(world, edge);
    tether->anchor = joint_anchor(world, joint, !edge_side(edge));
    tether->span =
        vec_add(vec_sub(joint_anchor(world, joint, edge_side(edge)), tether->anchor), vec_sub(position, body->origin));
    tether->is_carried = is_carried(world, body, edge, tether);
    find_range(world, body, joint, tether);
  }
  return tether->id != last;
}

Vec r2i_tethered_motion(const r2_world *world, const Body *body, Vec position, Vec motion) {
  bool has_changed = true;
  double skin = r2i_character_skin(world, body);
  for (int pass = 0; pass < PROJECTION_PASSES && has_changed; pass++) {
    has_changed = false;
    FOR_EACH_LIMITING_TETHER(world, body, position, tether) {
      /* Taking up a stretch that is there already is the solver's work. */
      Vec end = vec_add(tether.span, motion);
      double now = vec_length(tether.span), wanted = vec_length(end);
      /* It stops a skin short, as at a wall. The solver then takes a jerk rigidly, and not as a spring would. */
      double room = min_d(skin, (tether.high - tether.low) / 2);
      double allowed = clamp_d(wanted, min_d(tether.low + room, now), max_d(tether.high - room, now));
      if (allowed == wanted) continue;
      motion = vec_sub(vec_scale(vec_unit(end), allowed), tether.span);
      has_changed = true;
    }
  }
  return motion;
}

double r2i_tether_excess(const r2_world *world, const Body *body, Vec position) {
  double excess = 0;
  FOR_EACH_LIMITING_TETHER(world, body, position, tether) {
    double length = vec_length(tether.span);
    excess = max_d(excess, max_d(length - tether.high, tether.low - length));
  }
  return excess;
}

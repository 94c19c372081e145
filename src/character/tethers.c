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

/* Whether the far end goes where the character takes it. It must be light and loose, with nothing heavy in its way. Nor
   may it have borne over half of the character's weight in the last step, as a balloon does. */
static bool is_mere_load(const r2_world *world, const Body *body, int edge, const Tether *tether) {
  const Joint *joint = joint_at(world, edge_owner(edge));
  Vec gravity = world->settings.gravity, reaction = vec(joint->reaction_x, joint->reaction_y);
  double lift = vec_dot(reaction, gravity) * (edge_side(edge) ? -1 : 1);
  if (lift > body->mass * vec_dot(gravity, gravity) / 2 || !is_light_and_loose(world, body, tether->other))
    return false;
  Backing backing = r2i_backing_of(world, body_at(world, tether->other), vec_unit(tether->span));
  return !backing.is_walled && backing.mass < body->mass &&
         backing.mass * nominal_gravity(world) < r2i_character_of(world, body)->push_force;
}

/* Whatever the cause, a load that the last step left far behind is not following. */
static bool keeps_up(const r2_world *world, const Body *body, Vec position, const Tether *tether) {
  const Character *record = r2i_character_of(world, body);
  Vec since_step = vec_add(record->moved, vec_sub(position, body->origin));
  double allowed = body->thickness + vec_length(record->pace) * world->previous_dt;
  double length = vec_length(vec_sub(tether->span, since_step));
  return length > tether->low - allowed && length < tether->high + allowed;
}

/* Returns whether the joint is a tether. */
static bool describe(const r2_world *world, const Body *body, Vec position, int edge, Tether *tether) {
  const Joint *joint = joint_at(world, edge_owner(edge));
  if ((joint->type != R2_ROPE && joint->type != R2_DISTANCE) || !joint_is_enabled(world, joint)) return false;
  Vec anchor = joint_anchor(world, joint, !edge_side(edge));
  Vec span = vec_add(vec_sub(joint_anchor(world, joint, edge_side(edge)), anchor), vec_sub(position, body->origin));
  *tether = (Tether){joint->identity.id,   across_joint(world, edge), anchor, span,
                     .low = joint->length, .high = joint->length};
  if (joint->type == R2_ROPE) {
    tether->low = -DBL_MAX;
  } else if (is_sprung(joint) && is_in_the_air(world, body) && !is_mere_load(world, body, edge, tether)) {
    /* Only the solver changes its length. If the script's fall did, and the spring pulled the body back, both
       velocities would grow for ever. */
    tether->low = tether->high = vec_length(span);
    tether->is_spring = true;
  } else if (joint->parts & R2_JOINT_LIMITS) {
    tether->low = joint->limits.low;
    tether->high = joint->limits.high;
  } else if (joint->parts & R2_JOINT_SPRING) {
    return false;
  }
  tether->is_carried =
      !is_rod(body, tether) && keeps_up(world, body, position, tether) && is_mere_load(world, body, edge, tether);
  return true;
}

bool r2i_next_tether(const r2_world *world, const Body *body, Vec position, Tether *tether) {
  uint64_t last = tether->id;
  if (!is_dynamic(body)) return false;
  FOR_EACH_JOINT(world, body, edge) {
    uint64_t id = joint_at(world, edge_owner(edge))->identity.id;
    Tether found;
    if (id > last && (tether->id == last || id < tether->id) && describe(world, body, position, edge, &found))
      *tether = found;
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

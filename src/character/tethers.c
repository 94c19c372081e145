#include "character/tethers.h"

#include "character/backing.h"
#include "character/characters.h"
#include "model/joint_geometry.h"

/* Each pass projects on every tether in turn. The mover refuses a stride that still breaks one. */
enum { PROJECTION_PASSES = 8 };
/* The most jointed bodies in a load that counts as loose. */
enum { MAX_LOOSE_BODIES = 128 };

static bool is_sprung(const Joint *joint) {
  const r2_spring *spring = &joint->spring;
  return joint->type == R2_DISTANCE && (joint->parts & R2_JOINT_SPRING) &&
         (spring->by_stiffness ? spring->stiffness + spring->damping : spring->hertz) > 0;
}

static bool is_in_the_air(const r2_world *world, const Body *body) {
  const Character *record = r2i_character_of(world, body);
  return !record->surfaces[SURFACE_GROUND].key && !vec_equal(character_up(world, record), vec(0, 0));
}

/* The bodies that are jointed to the far end of a tether, other than through the character. */
typedef struct Load {
  bool is_loose; /* all are dynamic, and none is a character */
  double mass;   /* over the character's */
  double fall;   /* their gain of momentum along gravity in the last step, over the character's in free fall */
} Load;

/* Sums of these are exact, so the order of the lists has no effect. */
static double rounded_share(double share) {
  return (double)(int64_t)(clamp_d(share, -0x1p16, 0x1p16) * 0x1p28) / 0x1p28;
}

static Load load_of(const r2_world *world, const Body *character, int first) {
  int found[MAX_LOOSE_BODIES + 2] = {body_slot(character), first}, count = 2;
  Vec gravity = world->settings.gravity;
  double free_fall = vec_dot(gravity, gravity) * world->previous_dt;
  Load load = {.is_loose = true};
  for (int next = 1; next < count; next++) {
    const Body *body = found[next] == NONE ? NULL : body_at(world, found[next]);
    if (!body || !is_dynamic(body) || (body->flags & BODY_CHARACTER) || count > MAX_LOOSE_BODIES + 1) return (Load){0};
    Vec gain = vec_sub(linear_velocity(body), vec(body->previous_velocity.x, body->previous_velocity.y));
    load.mass += rounded_share(body->mass / character->mass);
    if (free_fall > 0) load.fall += rounded_share(body->mass / character->mass * vec_dot(gain, gravity) / free_fall);
    FOR_EACH_JOINT(world, body, edge) {
      int other = across_joint(world, edge), place = 0;
      while (place < count && found[place] != other) place++;
      if (place == count && count < COUNT_OF(found) && joint_is_enabled(world, joint_at(world, edge_owner(edge))))
        found[count++] = other;
    }
  }
  return load;
}

/* Whether it hangs from the load, as from a balloon or a hook on a ledge. That takes a load which something else holds
   up, so that it falls by under half of what gravity and the tether would make it. */
static bool hangs_from(const r2_world *world, const Body *body, int edge, Load load) {
  Vec gravity = world->settings.gravity;
  if (vec_equal(gravity, vec(0, 0))) return false;
  double borne = -vec_dot(joint_force_on(world, edge), gravity) / (body->mass * vec_dot(gravity, gravity));
  return load.fall - borne < load.mass / 2 &&
         (borne > 0.5 || vec_dot(r2i_character_of(world, body)->held, gravity) > 0);
}

static bool gives_way(const r2_world *world, const Body *character, int load, Vec direction) {
  Backing backing = r2i_backing_of(world, body_at(world, load), direction);
  return !backing.is_stopped && backing.mass < character->mass &&
         backing.mass * nominal_gravity(world) < r2i_character_of(world, character)->push_force;
}

/* A loose load is left to the solver, which shares out their momentum. But on its feet the character pulls by no more
   than push_force, so there the load must be light, with nothing heavy in its way. A rod may push as well. */
static bool is_carried(const r2_world *world, const Body *body, int edge, const Tether *tether) {
  Load load = load_of(world, body, tether->other);
  /* A rod that stands on its load is a pole, which falls over with it. */
  bool may_hang = is_sprung(joint_at(world, edge_owner(edge))) || vec_dot(tether->span, world->settings.gravity) > 0;
  if (!load.is_loose || (may_hang && hangs_from(world, body, edge, load))) return false;
  Vec pull = vec_unit(tether->span);
  return is_in_the_air(world, body) ||
         (load.mass < 1 && gives_way(world, body, tether->other, pull) &&
          (!is_rod(body, tether) || gives_way(world, body, tether->other, vec_neg(pull))));
}

/* Returns whether the joint is a tether. */
static bool describe(const r2_world *world, const Body *body, Vec position, int edge, Tether *tether) {
  const Joint *joint = joint_at(world, edge_owner(edge));
  if (!is_tether_type(joint) || !joint_is_enabled(world, joint)) return false;
  Vec anchor = joint_anchor(world, joint, !edge_side(edge));
  Vec span = vec_add(vec_sub(joint_anchor(world, joint, edge_side(edge)), anchor), vec_sub(position, body->origin));
  *tether = (Tether){joint->identity.id,   across_joint(world, edge), anchor, span,
                     .low = joint->length, .high = joint->length};
  if (joint->type == R2_ROPE) {
    tether->low = -DBL_MAX;
  } else if (joint->parts & R2_JOINT_LIMITS) {
    tether->low = joint->limits.low;
    tether->high = joint->limits.high;
  }
  tether->is_carried = is_carried(world, body, edge, tether);
  /* Only the solver changes the length of a spring that it hangs from. If the script's fall did, and the spring pulled
     the body back, both velocities would grow for ever. */
  tether->is_spring = is_sprung(joint) && is_in_the_air(world, body) && !tether->is_carried;
  if (tether->is_spring) tether->low = tether->high = vec_length(span);
  return tether->is_spring || binds_anchors(joint);
}

static double excess_of(const Tether *tether) {
  double length = vec_length(tether->span);
  return max_d(length - tether->high, tether->low - length);
}

bool r2i_has_limited_moves(const r2_world *world, const Body *body, int edge) {
  Tether tether;
  if (!describe(world, body, body->origin, edge, &tether) || tether.is_carried) return false;
  /* The move that has just landed it was free to go past the limit. */
  return is_in_the_air(world, body) || excess_of(&tether) <= LIP_IN_SKINS * r2i_character_skin(world, body);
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
  FOR_EACH_LIMITING_TETHER(world, body, position, tether) excess = max_d(excess, excess_of(&tether));
  return excess;
}

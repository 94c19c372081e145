/* A move is made between steps, so to the solver it would only be an error in each of the character's joints, which it
   would close no faster than push_speed. Instead the joints retrace it: their anchor starts the step where it was
   before the moves, and arrives at the step's end. What is attached then follows as it would a moving body. Only the
   direct solver has anchors that move; see solver/direct/joint_axes.c. Whatever is not retraced remains an error.

   A character with a mass is pulled back in turn. The velocity that its body gets from that is its recoil. */
#include "character/backing.h"
#include "character/characters.h"
#include "character/mover.h"
#include "character/tethers.h"
#include "model/joint_geometry.h"

/* In m/s: the most by which retraced moves speed up in a step. It is enough for a jump, while one long move, made to
   put the character somewhere, throws nothing. */
#define MAX_SURGE 10

void r2i_note_move(const Mover *mover, Character *record, Vec motion, Vec shift) {
  /* It may have followed a slope. Any more of a rise is a step up, which is no velocity. */
  double gradient = mover->slope.sin / max_d(mover->slope.cos, DBL_EPSILON);
  double most = fabs(rise_of(mover, motion)) + gradient * vec_length(level_part(mover, shift));
  double rise = rise_of(mover, shift);
  record->unretraced = vec_add(record->unretraced, vec_add_scaled(shift, mover->up, clamp_d(rise, -most, most) - rise));
}

/* Moves do not see what the load runs into. Retracing them would drive it through a wall, or push a crate with more
   than push_force. */
static bool is_obstructed(const r2_world *world, const Character *record, const Body *load) {
  double slop = world->settings.tolerances.slop;
  FOR_EACH_CONTACT(world, load, edge) {
    double room = max_d(contact_separation(rows_at(world, edge_owner(edge))), 0) + slop;
    if (!(tag_at(world, edge_owner(edge))->flags & CONTACT_UNSOLVED) &&
        !is_dynamic(body_at(world, across_contact(world, edge))) &&
        vec_dot(record->unretraced, normal_from(world, edge)) > room)
      return true;
  }
  Backing backing = r2i_backing_of(world, load, vec_unit(record->unretraced));
  return backing.is_stopped || (backing.mass - load->mass) * nominal_gravity(world) > record->push_force;
}

static bool retraces(const r2_world *world, const Character *record, int edge) {
  const Joint *joint = joint_at(world, edge_owner(edge));
  const Body *body = body_at(world, record->body);
  if (joint->awake_index == NONE || !binds_anchors(joint)) return false;
  bool is_tether = is_tether_type(joint);
  if (is_tether && is_dynamic(body)) return !r2i_has_limited_moves(world, body, edge);
  const Body *load = joint_end(world, joint, !edge_side(edge));
  if (is_tether && (load->flags & BODY_CHARACTER)) return false; /* it is led, and walks by itself */
  return !is_dynamic(load) || !is_obstructed(world, record, load);
}

void r2i_mark_retracing_joints(r2_world *world, const Character *record) {
  /* The step after the last move counts too, since a load's stopping is a recoil. */
  if (vec_equal(record->unretraced, vec(0, 0)) && vec_equal(record->pace, vec(0, 0))) return;
  FOR_EACH_JOINT(world, body_at(world, record->body), edge) {
    joint_at(world, edge_owner(edge))->retraces[edge_side(edge)] = retraces(world, record, edge);
  }
}

void r2i_unmark_retracing_joints(r2_world *world, const Character *record) {
  FOR_EACH_JOINT(world, body_at(world, record->body), edge) {
    joint_at(world, edge_owner(edge))->retraces[edge_side(edge)] = false;
  }
}

void r2i_start_retrace(const r2_world *world, Character *record, double dt) {
  Ride *ride = &record->ride;
  double most = min_d(record->retraced_speed + MAX_SURGE * world->settings.units_per_meter, world->settings.max_speed);
  double speed = min_d(vec_length(record->unretraced) / dt, most);
  ride->retraced = vec_scale(vec_unit(record->unretraced), speed * dt);
  /* A body that ploughs has that much of the moves in its own velocity. */
  ride->anchor_velocity = vec_scale(vec_sub(ride->retraced, ride->is_ploughing ? record->ploughed : vec(0, 0)), 1 / dt);
  record->unretraced = vec(0, 0);
  /* It fades, rather than ends, for a game that takes several steps to each move. */
  record->retraced_speed = max_d(speed, record->retraced_speed / 2);
}

/* ---- Recoil ---- */

/* On the character, summed in id order. */
static Vec retracing_force(const r2_world *world, const Body *body) {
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

/* As much of `part` as `whole` has. */
static Vec found_in(Vec part, Vec whole) {
  return vec_scale(vec_unit(part), clamp_d(vec_dot(whole, vec_unit(part)), 0, vec_length(part)));
}

/* Cuts the recoil to what the body still has. A floor takes what is along `up`, and leaves the rest. */
static void trim_recoil(const r2_world *world, Character *record) {
  Vec own = vec_sub(linear_velocity(body_at(world, record->body)), record->carry);
  Vec up = vec_unit(character_up(world, record)), rising = vec_scale(up, vec_dot(record->recoil, up));
  record->recoil = vec_add(found_in(rising, own), found_in(vec_sub(record->recoil, rising), own));
}

/* Takes that much of the recoil from the body. */
static void end_recoil(r2_world *world, Character *record, Vec part) {
  if (vec_equal(part, vec(0, 0))) return;
  add_velocity(world, body_at(world, record->body), part, -1);
  record->recoil = vec_sub(record->recoil, part);
}

void r2i_note_recoil(r2_world *world, Character *record, double dt) {
  const Body *body = body_at(world, record->body);
  Vec force = retracing_force(world, body), way = vec_unit(force);
  double most = max_d(fabs(vec_dot(record->pace, way)), fabs(vec_dot(record->ride.previous_pace, way)));
  record->recoil = vec_add_scaled(record->recoil, way, min_d(vec_length(force) * dt / body->mass, most));
  trim_recoil(world, record);
  if (record->ride.ground == NONE && !vec_equal(character_up(world, record), vec(0, 0))) return;
  double undone = min_d(vec_length(record->recoil), record->push_force * dt / body->mass);
  end_recoil(world, record, vec_scale(vec_unit(record->recoil), undone));
}

Vec r2i_relieve_recoil(r2_world *world, Character *record, Vec missing) {
  trim_recoil(world, record);
  Vec relief = found_in(record->recoil, vec_neg(missing));
  end_recoil(world, record, relief);
  return vec_neg(relief);
}

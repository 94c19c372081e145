/* A character with a mass is a dynamic body that cannot turn, so the solver shoves it and passes its weight on as for
   any other. It differs in one thing: it has a second velocity, that of its script's moves, which the solver does not
   see. The script applies gravity to that one. So the solver's gravity is cancelled, but for the part that its ground
   and its tethers bear. */
#include "character/backing.h"
#include "character/mover.h"
#include "model/body.h"

r2_status r2i_prepare_weight(const Mover *mover) {
  r2_world *world = mover->world;
  int ground = dynamic_ground_of(world, &mover->character->ride);
  if (!r2i_accumulator_of(world, mover->character->body) || (ground != NONE && !r2i_accumulator_of(world, ground)))
    return out_of_memory(&world->error);
  if (ground != NONE && !is_awake(body_at(world, ground))) r2i_wake(world, ground);
  r2i_mark_contacts_stale(world, mover->character->body);
  return R2_OK;
}

/* Casts hold it a skin away from what is not dynamic. The solver must see that as touching, or the character would be
   falling in every step. The manifolds are new, so this does not add up. */
static void close_skin(r2_world *world, const Body *body) {
  float skin = (float)r2i_character_skin(world, body);
  FOR_EACH_CONTACT(world, body, edge) {
    if (is_dynamic(body_at(world, across_contact(world, edge)))) continue;
    float *separations = rows_at(world, edge_owner(edge))->separations;
    for (int point = 0; point < 2; point++) separations[point] -= clamp_f(separations[point], 0, skin);
  }
}

static bool is_unstoppable(const r2_world *world, const Body *body) {
  return !is_dynamic(body) ||
         ((body->flags & BODY_CHARACTER) && !vec_equal(r2i_character_of(world, body)->ride.thrust, vec(0, 0)));
}

/* A crusher that nothing can stop goes on into it. In the solver that would be a jam, with forces that no crate behind
   it could bear. */
static void let_crusher_in(r2_world *world, const Character *record) {
  const Body *body = body_at(world, record->body);
  uint64_t key = record->ride.jam.key ? record->ride.jam.key : record->crusher.key;
  if (!pool_holds(world->colliders, key)) return;
  int crusher = collider_at(world, slot_of_key(key))->body;
  if (!is_unstoppable(world, body_at(world, crusher))) return;
  FOR_EACH_CONTACT(world, body, edge) {
    if (across_contact(world, edge) == crusher) r2i_open_contact(world, edge_owner(edge), body->extent);
  }
}

/* A top-down game has a floor too, out of its plane, whose friction ends a shove. */
static void brake(r2_world *world, const Character *record, double dt) {
  Body *body = body_at(world, record->body);
  Vec own = vec_sub(linear_velocity(body), record->carry);
  double loss = collider_at(world, body->first_collider)->friction * nominal_gravity(world) * dt;
  own = vec_scale(vec_unit(own), max_d(vec_length(own) - loss, 0));
  body->velocity = limited_velocity(world, vec_add(own, record->carry), 0);
}

void r2i_apply_weight(r2_world *world, Character *record, double dt) {
  const Body *body = body_at(world, record->body);
  const Ride *ride = &record->ride;
  close_skin(world, body);
  let_crusher_in(world, record);
  if (vec_equal(character_up(world, record), vec(0, 0))) brake(world, record, dt);
  Vec unborne = r2i_account_for_moves(world, record, vec_scale(world->settings.gravity, body->gravity_scale), dt);
  Vec force = vec_scale(unborne, 1.0 / body->inverse_mass);
  r2i_add_force(world, body, vec_neg(force), vec(0, 0));
  /* Its feet hold it on a slope whatever the friction, so the ground gets that part of its weight directly. */
  int ground = dynamic_ground_of(world, ride);
  if (ground != NONE)
    r2i_add_force(world, body_at(world, ground), force, vec_sub(ride->point, body_at(world, ground)->center));
}

void r2i_absorb_rebound(r2_world *world, Character *record, double dt) {
  Ride *ride = &record->ride;
  int slot = dynamic_ground_of(world, ride);
  if (slot == NONE) return;
  Body *body = body_at(world, record->body);
  const Body *ground = body_at(world, slot);
  Vec arm = vec_sub(ride->point, ground->center), surface = velocity_at_arm(ground->previous_velocity, arm);
  Vec closing = vec_sub(surface, velocity_at_arm(body->previous_velocity, arm));
  if (vec_dot(closing, ride->normal) <= world->settings.bounce_threshold) return;
  double rising = max_d(vec_dot(surface, ride->normal), 0);
  double rebound = max_d(vec_dot(linear_velocity(body), ride->normal) - rising, 0);
  add_velocity(world, body, ride->normal, -rebound);
  double hop = clamp_d(vec_dot(ride->drift, ride->normal), 0, rebound * dt);
  ride->drift = vec_add_scaled(ride->drift, ride->normal, -hop);
}

/* ---- In a move ---- */

/* A move has no duration of its own, so it is taken to last a step. */
static double move_duration(const r2_world *world) {
  return world->previous_dt > 0 ? world->previous_dt : world->settings.fixed_dt;
}

bool r2i_find_pending_impact(const Mover *mover, Vec motion, MoverHit *hit) {
  Vec velocity = linear_velocity(mover_body(mover));
  if (!is_dynamic(mover_body(mover)) || vec_equal(velocity, mover->character->carry)) return false;
  double margin = mover->world->settings.tolerances.margin;
  Vec probe = vec_scale(vec_unit(velocity), margin);
  if (!r2i_cast_mover(mover, probe, 0, hit) || (hit->kind == SURFACE_GROUND && rise_of(mover, motion) <= 0))
    return false;
  const Body *other = obstacle_body(mover, &hit->obstacle);
  Vec closing = vec_sub(velocity_at_arm(other->velocity, vec_sub(hit->point, other->center)), velocity);
  double leaving = vec_dot(motion, hit->normal), separation = -vec_dot(probe, hit->normal) * hit->measure;
  return separation + leaving >= margin && leaving < vec_dot(closing, hit->normal) * move_duration(mover->world);
}

void r2i_absorb_move(r2_world *world, const Character *record, const MoverHit *hit, Vec motion) {
  Body *body = body_at(world, record->body);
  const Body *other = body_at(world, hit->obstacle.collider->body);
  Vec surface =
      is_dynamic(other) ? velocity_at_arm(other->velocity, vec_sub(hit->point, other->center)) : record->carry;
  double leaving = vec_dot(vec_sub(linear_velocity(body), surface), hit->normal);
  /* It follows ground that sinks. If it also took up the speed of what it pushes, it would push that faster still. */
  if (hit->kind != SURFACE_GROUND)
    leaving = min_d(leaving, vec_dot(vec_sub(linear_velocity(body), record->carry), hit->normal));
  double speed = -vec_dot(motion, hit->normal) / move_duration(world);
  /* If it was only leaning on the surface, a shove away from that keeps its speed. */
  if (leaving > speed) speed = min_d(speed, -vec_dot(record->pace, hit->normal));
  double gain = min_d(leaving, speed);
  /* Ground that can give way takes the momentum of a fall. Only the part along the normal counts, since feet hold. */
  if (hit->kind == SURFACE_GROUND && is_dynamic(other) && !record->surfaces[SURFACE_GROUND].key) {
    Vec up = vec_unit(character_up(world, record));
    double fall = min_d(-vec_dot(record->pace, up), -vec_dot(motion, up) / move_duration(world));
    gain = max_d(gain, fall * vec_dot(up, hit->normal));
  }
  if (gain > 0) add_velocity(world, body, hit->normal, -gain);
}
